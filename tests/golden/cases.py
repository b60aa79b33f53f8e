"""The battles, replays and results that are stored. Each case gives the text of one file in `stored/`.

They use only the public API, so that no change inside warbalance needs a change here.
"""

import re
import shutil
from contextlib import chdir
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import warbalance as wb

INPUTS, STORED = Path(__file__).parent / "inputs", Path(__file__).parent / "stored"
BUNDLED = ("harbor-watch", "cinder-syndicate")
TEAMS, HEROES, ARMIES = ([f"{folder}/{n}.toml" for n in range(6)] for folder in ("teams", "heroes", "armies"))
PATROLS = ("patrols/0.toml", "patrols/1.toml")
SCRIPTS = ("sloppy", "kite", "guard-leader", "assassin", "rush")
SHORT = {"max_rounds": 10}
SKIRMISH = {"table": "24x24", "max_rounds": 12}
GLIMPSE = {"table": "18x18", "max_rounds": 4, "dice": "unlimited"}


def asked(question, *rosters, **options):
    """Return a function that asks this question, in this process."""
    if "battles" in options:
        options["workers"] = 1
    return lambda: getattr(wb, question)(*rosters, **options)


def fight(*rosters, battles=200, settings=SHORT, **options):
    return asked("match", *rosters, battles=battles, settings=settings, **options)


def league(rosters, battles=30, settings=SHORT, **options):
    """Every pair is played in one block, which takes other paths than a lone match does."""
    return asked("tournament", *rosters, battles=battles, settings=settings, **options)


WARMARVEL_SETTINGS = {
    "min_dice": 1,
    "ties": "defender",
    "wound_penalty": "pip",
    "wounds": "every_roll",
    "board": "7x9",
    "measure": "ruler",
    "charge_pips": "both",
    "fliers_land": False,
    "default_range": 3,
    "friendly_fire": True,
    "failed_sneak": "lose_action",
    "leadership_lasts": "while_standing",
}
WARMARVEL_THIRD_READINGS = {"wounds": "opposed_rolls", "measure": "orthogonal", "charge_pips": "damage"}
WARGAMES_SETTINGS = {
    "dice": "unlimited",
    "base": 1.2,
    "actions": 4,
    "ranged_formation_bonus": 1,
    "brainwash_retry": False,
    "kills_score": "at_end",
}
BATTLES = {
    "warmarvel-tactics": {
        "bundled teams": league(["warmarvel"], settings={"max_rounds": 16}),
        "random teams": league(TEAMS),
        "random teams, simple": league(TEAMS, tactic="simple"),
        "powers": league(HEROES[:4]),
        "powers, simple": league(HEROES[2:], tactic="simple"),
        "every verb": league(TEAMS[:3] + HEROES[:3], tactic="warmarvel-script.toml"),
        "one pair": fight(*BUNDLED, settings={}),
        "one pair with powers": fight(*HEROES[:2]),
        **{name: fight(TEAMS[0], HEROES[2], tactic=[name, "simple"], battles=100) for name in SCRIPTS},
    },
    "warmarvel-sides": {
        "three teams": fight(*TEAMS[1:4]),
        "three teams, simple": fight(*TEAMS[1:4], tactic="simple"),
        "three teams with powers": fight(*HEROES[2:4], HEROES[5], settings=SHORT | WARMARVEL_SETTINGS),
        "three teams, every verb": fight(*HEROES[:3], tactic="warmarvel-script.toml", battles=100),
        "allies": fight(f"{TEAMS[3]}+{HEROES[5]}", TEAMS[4]),
    },
    "warmarvel-settings": {
        "second readings": league(TEAMS, settings=SHORT | WARMARVEL_SETTINGS),
        "second readings, simple": league(TEAMS, settings=SHORT | WARMARVEL_SETTINGS, tactic="simple"),
        "second readings, powers": league(HEROES[3:], settings=SHORT | WARMARVEL_SETTINGS),
        "second readings, every verb": league(
            HEROES[3:], settings=SHORT | WARMARVEL_SETTINGS, tactic="warmarvel-script.toml"
        ),
        "third readings": league(TEAMS[:3] + HEROES[:1], settings=SHORT | WARMARVEL_THIRD_READINGS),
    },
    "warmarvel-scenarios": {
        "checkmate": fight(*TEAMS[:2], scenario="checkmate", settings={}),
        "city-blocks": fight(TEAMS[0], HEROES[1], scenario="city-blocks"),
        "city-blocks, simple": fight(*TEAMS[:2], scenario="city-blocks", tactic="simple"),
        "king-of-the-hill": fight(*TEAMS[2:4], scenario="king-of-the-hill"),
        "last-stand": fight(*BUNDLED, scenario="last-stand", settings={}),
        "late arrival": fight(*BUNDLED, scenario="warmarvel-scenario.toml", tactic=["tactician", "rush"]),
    },
    "warmarvel-rare-choices": {
        "warlocks": fight("warlocks.toml", TEAMS[0]),
        "a long siege": fight(*TEAMS[:2], scenario={"survive": {"team": 1, "rounds": 16}}, settings={}),
    },
    "wargames-rare-choices": {
        "trolls": league(["trolls.toml", *ARMIES[3:5]], battles=200, settings={"table": "24x24", "max_rounds": 25}),
    },
    "wargames-tactics": {
        "bundled armies": league(["wargames"], settings={"max_rounds": 45}, battles=10),
        "random armies": league(ARMIES, battles=20, settings={"max_rounds": 20}),
        "random armies, simple": league(ARMIES, battles=10, settings=SKIRMISH, tactic="simple"),
        "every verb": league(ARMIES, battles=6, settings=SKIRMISH, tactic="wargames-script.toml"),
        **{name: fight(*PATROLS, tactic=[name, "simple"], battles=50, settings=SKIRMISH) for name in SCRIPTS},
    },
    "wargames-tables": {
        "second readings": league(ARMIES[:3], settings=SKIRMISH | WARGAMES_SETTINGS),
        "three armies": fight(*ARMIES[3:], battles=50, settings=SKIRMISH),
        "three armies, simple": fight(*ARMIES[3:], battles=50, settings=SKIRMISH, tactic="simple"),
        "random terrain": league(ARMIES[2:], battles=10, settings=SKIRMISH | {"terrain": 6}),
        **{
            scenario: fight(*ARMIES[3:5], battles=30, settings={"max_rounds": 12}, scenario=scenario)
            for scenario in ("hill-fort", "river-crossing", "wargames-scenario.toml")
        },
    },
}
REPLAYS = {
    "warmarvel": asked("replay", *BUNDLED),
    "warmarvel-simple": asked("replay", *TEAMS[2:4], tactic="simple"),
    "warmarvel-powers": asked("replay", *HEROES[:2]),
    "warmarvel-every-verb": asked("replay", *HEROES[2:4], tactic="warmarvel-script.toml"),
    "warmarvel-three-sides": asked("replay", TEAMS[3], HEROES[5], TEAMS[5]),
    "warmarvel-objective": asked("replay", *BUNDLED, scenario="warmarvel-scenario.toml"),
    "wargames": asked("replay", "lantern-legion", "hollow-court", settings=SKIRMISH),
    "wargames-multi-dial": asked("replay", *ARMIES[:2], settings=SKIRMISH | {"dice": "unlimited"}),
    "wargames-every-verb": asked("replay", *ARMIES[2:4], settings=SKIRMISH, tactic="wargames-script.toml"),
    "wargames-terrain": asked("replay", *PATROLS, settings={"max_rounds": 12}, scenario="hill-fort"),
}
QUICKLY = {"tactic": "simple", "settings": {"max_rounds": 15, "board": "7x7"}}
RESULTS = {
    "match": asked("match", *BUNDLED, battles=200, edit="Bollard.health+=1", leader="Petrel"),
    "match-three-sides": asked("match", TEAMS[3], HEROES[5], TEAMS[5], battles=100, tactic="rush"),
    "match-sheet": asked("match", "warmarvel-sheet.csv", battles=100, scenario="checkmate", **QUICKLY),
    "match-wargames": asked("match", "wargames-sheet.csv", battles=50, settings=SKIRMISH),
    "leaders": asked("leaders", *TEAMS[2:4], battles=50, **QUICKLY),
    "leaders-across": asked("leaders", *TEAMS[3:], across=True, battles=30, **QUICKLY),
    "leaders-three-sides": asked("leaders", TEAMS[3], HEROES[5], TEAMS[5], battles=30, **QUICKLY),
    "leaders-wargames": asked("leaders", *PATROLS, battles=30, settings=GLIMPSE),
    "tournament": asked("tournament", "teams", battles=40, **QUICKLY),
    "robustness": asked("robustness", TEAMS[3], TEAMS[5], battles=20, settings={"max_rounds": 6, "board": "6x6"}),
    "robustness-wargames": asked("robustness", *PATROLS, battles=10, settings=GLIMPSE | {"max_rounds": 2}),
    "sensitivity": asked("sensitivity", TEAMS[3], HEROES[3], battles=40, **QUICKLY),
    "sensitivity-wargames": asked("sensitivity", "wargames-sheet.csv", battles=10, settings=GLIMPSE),
    "compare": asked("compare", *TEAMS[:2], against=TEAMS[2:4], battles=60, **QUICKLY),
    "compare-vary": asked("compare", *BUNDLED, vary="Bollard.armor=2D..4D", battles=60, **QUICKLY),
    "balance": asked("balance", "warmarvel-sheet.csv", out="fixed", battles=300, tolerance=5, **QUICKLY),
    "balance-wargames": asked("balance", "wargames-sheet.csv", out="fixed", battles=30, max_edits=1, settings=GLIMPSE),
    "costs": asked("costs", *TEAMS[2:4], battles=40, **QUICKLY),
    "costs-figure": asked("costs", *TEAMS[2:4], figure="Figure 902.1", battles=40, **QUICKLY),
    "draft": asked("draft", *TEAMS[2:4], size=2, out="fixed", battles=100, **QUICKLY),
    "odds": asked("odds", hit="3D+1", dodge="2D", damage="4D", armor="3D"),
    "odds-rosters": asked("odds", TEAMS[5], HEROES[3]),
    "odds-wargames": asked("odds", game="wargames", attack=9, defense=16, damage=2),
    "odds-armies": asked("odds", *PATROLS),
    "replay-pick": asked("replay", TEAMS[5], HEROES[5], pick="closest", battles=50, **QUICKLY),
    "check": asked("check", TEAMS[0], HEROES[0], scenario="warmarvel-scenario.toml"),
    "check-wargames": asked("check", *PATROLS, scenario="hill-fort"),
    "new": asked("new", "roster", "fixed/mine.toml"),
    "run": asked("run", "study.toml", out="study", workers=1),
}


def rounded(text):
    """The last digits of a float may differ between versions of SciPy and between maths libraries."""
    return re.sub(r"\d+\.\d{11,}(e-\d+)?", lambda number: f"{float(number[0]):.9g}", text)


def digest(text):
    return sha256(rounded(text).encode()).hexdigest()[:16]


def battles(group):
    """A line for each run, with a digest of all that it counted."""
    lines = []
    for name, ask in group.items():
        result = ask()
        rows = result.per_battle if hasattr(result, "per_battle") else result.pairs
        lines.append(f"{name}: {digest(result.to_json() + rows.to_csv(lineterminator=';'))}\n")
    return "".join(lines)


def replay(ask):
    result = ask()
    return f"{result}\nDigest of the events: {digest(result.to_json())}\n"


def answer(ask):
    """The terminal's text, the JSON, the main table, the command that repeats it, and the files that it wrote."""
    result = ask()
    parts = {
        "text": str(result),
        "json": result.to_json(),
        # A study's pieces are named by a hash of warbalance's own code.
        "table": result.table.drop(columns="piece", errors="ignore").to_csv(lineterminator="\n"),
        "command": result.document().command,
        **{path.as_posix(): path.read_text(encoding="utf-8") for path in sorted(Path("fixed").rglob("[!.]*.*"))},
    }
    return "".join(f"==== {name}\n{text}\n" for name, text in parts.items())


CASES = {
    **{f"battles/{name}": partial(battles, group) for name, group in BATTLES.items()},
    **{f"replays/{name}": partial(replay, ask) for name, ask in REPLAYS.items()},
    **{f"results/{name}": partial(answer, ask) for name, ask in RESULTS.items()},
}


def text_of(case):
    """Play a case in a copy of the inputs, since some write files."""
    with TemporaryDirectory() as folder, chdir(shutil.copytree(INPUTS, Path(folder) / "inputs")):
        return rounded(CASES[case]())


def file_of(case):
    return STORED / f"{case}.txt"
