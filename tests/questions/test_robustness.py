import json
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pytest
from typer.testing import CliRunner

import warbalance as wb
from simcore.records import TIMEOUT
from tests import random_rosters
from tests.questions.teams import QUICK, team
from warbalance.cli.commands import app
from warbalance.games.readings import other_readings, readings_for
from warbalance.matchups import prepare
from warbalance.questions.best_play import best_play
from warbalance.questions.cases import Case, Cases, Kind
from warbalance.questions.findings import Finding, try_cases
from warbalance.questions.ledger import Comparison, Ledger
from warbalance.questions.outcomes import WHOLE, Outcomes
from warbalance.stats.intervals import Sums
from warbalance.tactics import every_tactic
from warbalance.trials import Trials

SHORT = {"settings": {"max_rounds": 12}, "workers": 1}


def outcomes(wins, losses, timeouts=0):
    battles, half = wins + losses + timeouts, WHOLE // 2
    parts = [Sums(battles, n * WHOLE + timeouts * half, n * WHOLE**2 + timeouts * half**2) for n in (wins, losses)]
    return Outcomes(Counter({0: wins, 1: losses, TIMEOUT: timeouts}), tuple(parts), Sums(battles), Sums(battles), {})


def army(name, count, faction="Red", reach=8, **abilities):
    click = {"speed": 8, "attack": 9, "defense": 14, "damage": 2, "abilities": abilities}
    figure = {"name": name, "points": 30, "faction": faction, "range": reach, "dial": [click] * 3, "count": count}
    return {"name": name, "game": "wargames", "figures": [figure]}


@pytest.fixture(scope="module")
def hinged():
    """Twins, except that only one side's range is printed."""
    rosters = team("Vague", 2, skills=["Blast 6D"]), team("Exact", 2, skills=["Blast 6D range 6"])
    return wb.robustness(*rosters, battles=1000, tactic="simple", **SHORT)


def test_a_matchup_built_to_hang_on_one_setting_is_caught(hinged):
    assert (hinged.verdict, hinged.holds) == ("fair", False)
    assert {change.partition("=")[0] for change in hinged.hangs_on} == {"default_range"}
    broken = [case for case in hinged.to_dict()["cases"] if case["breaks"]]
    assert all(case["fresh_dice"] and case["verdict"] == "unfair" for case in broken)
    assert "unless the default range is" in hinged.to_dict()["summary"]
    assert {case["change"] for case in broken} == set(hinged.hangs_on)


def test_it_shows_itself_in_every_view(hinged, tmp_path):
    hinged.report(tmp_path / "page.html")
    assert "nobody flies" in (tmp_path / "page.html").read_text("utf-8")
    assert "breaks it" in str(hinged)
    assert len(hinged.table) == len(json.loads(hinged.to_json())["cases"])


def test_the_baseline_and_each_case_are_what_match_gives():
    rosters = team("A", 2, strength="5D"), team("B", 2, health=4)
    options = {"battles": 100, "seed": 3, "tactic": "simple", "workers": 1}
    cases = wb.robustness(*rosters, settings={"max_rounds": 12}, **options).table.set_index("change")
    for change, settings in {
        "as given": {},
        "ties=defender": {"ties": "defender"},
        "board=8x8": {"board": "8x8"},
    }.items():
        alone = wb.match(*rosters, settings={"max_rounds": 12, **settings}, **options).to_dict()
        assert not cases.fresh_dice[change]
        assert cases.win_rate[change] == alone["teams"][0]["win_rate"]


def test_a_forced_first_turn_is_played_in_war_games():
    setup = prepare([army("A", 1), army("B", 1)], settings={"max_rounds": 1})
    forced = [case for case in Cases(setup).played if case.kind is Kind.FIRST]
    places = [Trials(setup.kit.game, 1).transcripts(case.matchup, range(20))[0].place for case in forced]
    assert [place.max(axis=1).tolist() for place in places] == [[0, 1], [1, 0]]


def test_a_forced_first_move_is_played_and_shown_apart():
    gunners = [team(name, dexterity="1D", skills=["KO 9D range 12"]) for name in "AB"]
    result = wb.robustness(*gunners, battles=600, tactic="simple", **SHORT)
    cases = result.table.set_index("change")
    assert (cases.win_rate["first=A"], cases.win_rate["first=B"]) == (1, 0)
    assert not cases.breaks[cases.kind == "first move"].any()


@pytest.mark.parametrize(
    "rosters", [(team("Giant", 2, strength="9D", armor="7D"), team("Mouse")), (army("Host", 5), army("Scout", 1))]
)
def test_a_rout_holds(rosters):
    result = wb.robustness(*rosters, battles=40, **SHORT)
    assert (result.verdict, result.holds, result.hangs_on) == ("unfair", True, [])
    assert result.equilibrium.low > 0.7
    tactics = len(every_tactic(prepare(rosters).kit.game))
    kinds = Counter(result.table.kind)
    assert (kinds["tactic"] + 1, kinds["unequal tactics"], kinds["table"]) == (tactics, tactics**2 - tactics, 2)


@pytest.mark.parametrize(
    ("baseline", "case", "kind", "breaks"),
    [
        ((2000, 2000), (2800, 1200), Kind.READING, True),  # fair becomes unfair
        ((2800, 1200), (2000, 2000), Kind.TABLE, True),  # unfair becomes fair
        ((2800, 1200), (1200, 2800), Kind.TACTIC, True),  # unfair, the other way
        ((2800, 1200), (1800, 2200), Kind.READING, True),  # undecided, but for the other team
        ((2800, 1200), (2200, 1800), Kind.READING, False),  # undecided, for the same team
        ((2000, 2000), (2200, 1800), Kind.READING, False),
        ((2100, 1900), (1900, 2100), Kind.READING, False),  # fair either way
        ((2200, 1800), (2800, 1200), Kind.READING, True),  # undecided becomes decided
        ((2250, 1750), (2270, 1730), Kind.READING, False),  # decided only by luck
        ((2800, 1200), (100, 1900, 2000), Kind.READING, False),  # a stalemate
        ((0, 0, 4000), (2000, 2000), Kind.TABLE, True),
        ((2000, 2000), (4000, 0), Kind.FIRST, False),
        ((2000, 2000), (4000, 0), Kind.UNEQUAL, False),
        ((2000, 2000), (4000, 0), Kind.ALLIANCE, False),
    ],
)
def test_what_breaks_a_verdict(baseline, case, kind, breaks):
    matchup = prepare([team("A"), team("B")]).matchup
    before, after = (Finding(Case(kind, "", "", matchup), outcomes(*counts), 5) for counts in (baseline, case))
    assert after.breaks(before) is breaks


def test_luck_at_the_edge_of_the_band_is_no_hinge():
    """A mirror match with no band is on its edge, and these cases change only the dice."""
    setup = prepare([team("A"), team("B")], tactic="simple")
    cases = [Case(Kind.READING, "", "", replace(setup.matchup, stream=stream)) for stream in range(200)]
    findings = try_cases(Ledger(Trials(setup.kit.game, 1, 1)), cases, 0.01, look=200, confirm=1800)
    assert findings[0].verdict == "undecided"
    assert sum(finding.fresh for finding in findings) >= 3
    assert not any(finding.breaks(findings[0]) for finding in findings)


def test_the_equilibrium_mixes_where_no_tactic_is_best():
    """For [[70, 40], [30, 60]] the rows mix evenly, the columns 1 to 2, and the value is 50."""
    cases = Cases(prepare([team("A"), team("B")]))
    cases.tactics = ["tactician", "simple"]
    wins = dict(zip([(a, b) for a in cases.tactics for b in cases.tactics], [700, 400, 300, 600], strict=True))

    class Scripted:
        def outcomes(self, matchups, battles):
            assert len({each.stream for each in matchups} - {0}) == len(matchups)
            return [outcomes(wins[each.tactics], 1000 - wins[each.tactics]) for each in matchups]

    found = [
        Finding(Case(Kind.TACTIC, "", "", cases.pairing(*pair)), outcomes(n, 1000 - n), 5) for pair, n in wins.items()
    ]
    best = best_play(Scripted(), cases, found, 1000).to_dict()
    assert best["tactics"] == pytest.approx({"tactician": 1 / 2, "simple": 1 / 2})
    assert best["against"] == pytest.approx({"tactician": 1 / 3, "simple": 2 / 3})
    assert best["low"] < best["win_rate"] == pytest.approx(0.5)


def plain(seed):
    """A random team, less all that some reading needs."""
    rough, needy = random_rosters.team(seed, 3), ("Attack Area", "Sneak", "Teleport Attack", "Afflict")
    figures = [
        replace(
            figure,
            gait=type(figure.gait)("T"),
            leadership=None,
            skills=tuple(
                replace(s, range=3) if s.rule.range is None else s for s in figure.skills if s.kind not in needy
            ),
        )
        for figure in rough.figures
    ]
    return replace(rough, figures=tuple(figures), leader=None)


EVERY_IDLE = {"fliers_land", "charge_pips", "default_range", "friendly_fire", "failed_sneak", "leadership_lasts"}
FURIOUS = {"damage": "Battle Fury"}


@pytest.mark.parametrize(
    ("rosters", "idle"),
    [
        ([plain(1), plain(2)], EVERY_IDLE),
        ([plain(3), plain(4), plain(5)], EVERY_IDLE),
        ([army("A", 2, **FURIOUS), army("B", 2, "Blue")], {"ranged_formation_bonus", "brainwash_retry"}),
        ([army("A", 4, "Mage Spawn"), army("B", 4, reach=0)], {"ranged_formation_bonus"}),
    ],
)
def test_a_setting_that_cannot_matter_changes_no_battle(rosters, idle):
    setup = prepare(rosters, settings={"max_rounds": 10})
    cases, base = Cases(setup), setup.matchup
    assert set(cases.not_run) == idle
    comparisons = [
        Comparison(
            both := cases.pairing(tactic, tactic), replace(both, settings=replace(base.settings, **{key: value})), 0
        )
        for key, value in other_readings(readings_for(setup.kit.game.name), base.settings)
        for tactic in cases.tactics
        if key in idle
    ]
    changes = Ledger(Trials(setup.kit.game, 1, 1)).changes(comparisons, 60)
    assert [change.altered for change in changes] == [0] * len(comparisons)


@pytest.mark.parametrize(
    ("setting", "changes"),
    [
        ("fliers_land", {"movement": "3F"}),
        ("default_range", {"skills": ["Mental Blast 3D"]}),
        ("friendly_fire", {"skills": ["Attack Area 3D range 2"]}),
        ("failed_sneak", {"skills": ["Teleport Attack 3D"]}),
        ("failed_sneak", {"leadership": "Subterfuge"}),
        ("leadership_lasts", {"leadership": "Strike Team"}),
    ],
)
def test_one_figure_is_enough_for_a_setting_to_be_run(setting, changes):
    assert setting in Cases(prepare([team("A"), team("B")])).not_run
    cases = Cases(prepare([team("A"), team("B", **changes)]))
    assert setting not in cases.not_run
    assert any(case.change.startswith(setting) for case in cases.played)


def test_shooters_of_one_faction_count_across_armies():
    assert Cases(prepare([army("A", 2), army("B", 1)])).not_run == {}


def test_a_new_setting_is_varied_with_no_more_work():
    @dataclass
    class Settings:
        moon: Literal["full", "new", "half"] = "new"
        rain: bool = False
        size: int = 3

    found = list(other_readings(readings_for("warmarvel"), Settings()))
    assert found == [("moon", "full"), ("moon", "half"), ("rain", True)]


def test_a_table_too_small_is_named_and_not_run():
    cases = Cases(prepare([army("A", 1), army("B", 1)], settings={"table": "20x20"}))
    assert "no room" in cases.not_run["table=13x13"]
    assert [case.change for case in cases.played if case.kind is Kind.TABLE] == ["table=27x27"]


def test_three_teams_gang_up():
    result = wb.robustness(*(team(name, 2) for name in "ABC"), battles=100, **QUICK, settings={"max_rounds": 30})
    gangs = result.table.query("kind == 'alliance'").set_index("words")
    assert np.sign(gangs.score - 0.5).to_dict() == {
        "all gang up on A": -1,
        "all gang up on B": 1,
        "all gang up on C": 1,
    }
    assert "no alliances" in Cases(prepare([army(name, 1) for name in "ABC"])).not_run["allies"]


def test_the_command():
    words = ["robustness", "harbor-watch", "cinder-syndicate", "--set", "max_rounds=2", "--workers", "1", "--json"]
    answer = json.loads(CliRunner().invoke(app, [*words, "--battles", "5"]).stdout)
    assert answer["holds"] is (answer["hangs_on"] == [])
    assert all({"change", "win_rate", "verdict"} <= set(case) for case in answer["cases"])
    assert CliRunner().invoke(app, [*words, "--battles", "0"]).exit_code == 2
