"""The tactician does what a good player would, in positions where that is plain."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from simcore.contract import Matchup, RulesError
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.scenario import Hold, Scenario
from simcore.warmarvel.model.settings import Settings
from simcore.warmarvel.tactics import TACTICS
from simcore.warmarvel.tactics.tactician.choose import Tactician
from tests.simcore.warmarvel.random_teams import team
from warbalance.loading.teams import load_team
from warbalance.workers.runner import BattleRunner

RUNNER = BattleRunner(WarMarvel(), seed=1, workers=1)


def figure(name, *skills, **stats):
    usual = {"dexterity": "3D", "strength": "3D", "armor": "3D", "willpower": "3D"}
    return {"name": name, "skills": list(skills), **usual, **stats}


def side(*figures):
    return load_team({"name": figures[0]["name"], "figures": list(figures)})


def scores(matchups, battles):
    return np.concatenate([piece.records.scores[0].ravel() for piece in RUNNER.batches(matchups, battles)])


def clearly_above(results, capped_health):
    return results.mean() - 3 * results.std() / np.sqrt(len(results)) > capped_health


def test_it_beats_simple_with_the_same_roster():
    mirrors = [Matchup((team(n), team(n)), Settings(), ("tactician", "simple")) for n in range(900, 930)]
    assert clearly_above(scores(mirrors, 30), 0.85)


@pytest.mark.parametrize(
    ("figures", "without"),
    [
        (
            [figure("Bearer", "Boost armor +2D team within 1"), figure("Gun", "Blast 4D", count=4)],
            ("sheltering", "gathering"),
        ),
        (
            [figure("Net", "Grapple 5D range 6"), figure("Gun", "Blast 4D", count=3)],
            ("holding",),
        ),
        ([figure("Hex", "Afflict armor -2D lasts 3 range 6"), figure("Gun", "Blast 3D", count=3)], ("afflicting",)),
    ],
    ids=["a force field", "holds", "afflictions"],
)
def test_it_beats_itself_made_blind_to(figures, without, monkeypatch):
    blind = type("Blind", (Tactician,), {"weights": replace(Tactician.weights, **dict.fromkeys(without, 0))})
    monkeypatch.setitem(TACTICS, "blind", blind)
    assert clearly_above(scores([Matchup((side(*figures),) * 2, Settings(), ("tactician", "blind"))], 1500), 0.5)


def test_it_saves_a_one_use_attack_for_a_worthy_target():
    sniper = side(figure("Sniper", "Blast 9D range 5 uses 1", "Blast 3D range 5", health=9, armor="6D"))
    # The mooks run ahead, so they are the first to come into range.
    horde = side(
        figure("Ogre", strength="8D", movement=2), figure("Mook", strength="1D", health=1, movement=5, count=3)
    )
    matchup = Matchup((sniper, horde), Settings(), ("tactician", "simple"))
    big_shot = [deed.name for deed in WarMarvel().deeds(sniper, 0)].index("Blast 9D range 5 uses 1")
    acts = [event for events in RUNNER.transcripts(matchup, range(40))[1] for event in events if event["kind"] == "act"]
    targets = Counter(
        horde.figures[act["target"] - 1].name for act in acts if (act["figure"], act["deed"]) == (0, big_shot)
    )
    assert targets["Ogre"] >= 36


def test_more_skills_than_a_packed_score_can_tell_apart_are_refused():
    kinds = [
        "KO 1D",
        "Blast 2D",
        "Attack Area 2D",
        "Move Opponent 2D",
        "Afflict hit -1 lasts 1",
        "Grapple 2D",
        "Heal 1",
    ]
    crowd = side(*(figure(kind[:2], *(f"{kind} range {n}" for n in range(1, 21))) for kind in kinds))
    with pytest.raises(RulesError, match="too many skills alike"):
        scores([Matchup((crowd, side(figure("Ox"))), Settings(), ("tactician", "simple"))], 1)


def test_it_goes_for_an_objective():
    # Neither can hurt the other, so only the objective can end this.
    flier, statue = (
        side(figure("Flier", strength="0D", movement="3F")),
        side(figure("Statue", strength="0D", movement=0)),
    )
    settings = Settings(max_rounds=20, scenario=Scenario(hold=Hold((1, 5), 3)))
    assert scores([Matchup((flier, statue), settings, ("tactician", "simple"))], 50).min() == 1
