import math
from itertools import permutations

import numpy as np
import pytest

import warbalance as wb
from tests.analysis.questions.teams import QUICK, team
from warbalance.loading.matchup import prepare
from warbalance.simulation.simulator import League

LADDER = [team(f"Rung {dice}", dexterity=f"3D+{dice}") for dice in range(4)]
TITAN = team("Titan", dexterity="12D", strength="20D", armor="20D", health=20)
WEAK_TO = {"fire": "water", "water": "wood", "wood": "fire"}
ELEMENTS = [team(tag, skills=[f"Blast 3D tag {tag}"], weaknesses=[f"{foe} +3D"]) for tag, foe in WEAK_TO.items()]


@pytest.fixture(scope="module")
def ladder():
    return wb.tournament(*LADDER, TITAN, battles=2000, **QUICK)


def test_ratings_recover_a_ladder_with_an_unbeaten_team(ladder):
    ratings = ladder.ratings
    assert ratings.name.tolist() == ["Titan", "Rung 3", "Rung 2", "Rung 1", "Rung 0"]
    assert np.isfinite(ratings[["rating", "low", "high"]]).all(axis=None)
    assert ratings.unbeaten.tolist() == [True, False, False, False, False]
    assert ratings.mix.tolist() == [1, 0, 0, 0, 0]
    assert ladder.cycles == []


def test_the_matrix_agrees_with_plain_matches(ladder):
    plain = wb.match(LADDER[0], LADDER[2], battles=2000, **QUICK).scores["Rung 0"].value
    assert ladder.matrix.loc["Rung 0", "Rung 2"] == pytest.approx(plain, abs=4 * 0.5 / math.sqrt(1000))
    assert (ladder.matrix + ladder.matrix.T).stack().dropna().tolist() == pytest.approx([1] * 20)


def test_the_fairest_and_least_fair_pairs_are_reported_from_fresh_dice(ladder):
    found = ladder.to_dict()
    assert {(each["first"], each["second"]) for each in found["fairest"]} == {
        (f"Rung {n + 1}", f"Rung {n}") for n in range(3)
    }
    assert {(each["first"], each["verdict"]) for each in found["least_fair"]} == {("Titan", "unfair")}
    moved = [abs(each["score"] - ladder.matrix.loc[each["first"], each["second"]]) for each in found["fairest"]]
    assert 0 < max(moved) < 4 * 0.5 / math.sqrt(1000)


def test_a_planted_cycle_is_reported_and_played_in_thirds():
    result = wb.tournament(*ELEMENTS, team("dud", strength="1D"), battles=2000, **QUICK)
    (ring,) = result.cycles
    assert {ring[at]: ring[at - 1] for at in range(3)} == WEAK_TO
    assert result.ratings.mix.tolist() == pytest.approx([1 / 3] * 3 + [0], abs=0.03)
    assert "The ratings hide 1 rock-paper-scissors cycle." in str(result)


def test_a_ring_of_wins_within_the_dice_is_no_cycle():
    result = wb.tournament(*(team(f"Twin {n}") for n in range(8)), battles=101, **QUICK)
    ahead = (result.matrix > 0.5).to_numpy().astype(int)
    assert np.trace(ahead @ ahead @ ahead) > 0
    assert result.cycles == []


def test_a_stalemate_is_not_the_fairest_pair():
    statues = [team(name, movement=0) for name in ("Stone", "Marble")]
    found = wb.tournament(*statues, team("Gun", skills=["Blast 6D"]), battles=100, **QUICK).to_dict()
    assert found["fairest"][0]["first"] == "Gun"
    assert found["least_fair"][0]["verdict"] == "stalemate"


def test_neither_the_order_of_the_rosters_nor_their_names_changes_a_figure():
    given = wb.tournament(*LADDER, battles=200, **QUICK)
    renamed = [each.renamed(f"Team {9 - place}") for place, each in enumerate(LADDER)][::-1]
    other = wb.tournament(*renamed, battles=200, **QUICK)
    assert other.ratings.drop(columns="name").equals(given.ratings.drop(columns="name"))


def test_no_two_meetings_share_a_stream_even_among_twins():
    league = League(prepare([team("A"), team("B"), team("C"), TITAN], together=False).matchup)
    assert len({league.meeting(*pair).stream for pair in permutations(range(4), 2)}) == 12


def test_each_team_keeps_its_own_tactic():
    result = wb.tournament("harbor-watch", "harbor-watch", tactic=["simple", "tactician"], battles=300, workers=1)
    assert result.ratings.name[0] == "Harbor Watch (2)"
    assert result.ratings.low[0] > 0


def test_a_tournament_judges_each_pair_by_its_latest_battles():
    result = wb.tournament("harbor-watch", "cinder-syndicate", "briar-pact", battles=50, **QUICK)
    data = result.to_dict()
    latest = {f"{row['first']} v {row['second']}": row for row in data["pairs"] + data["fairest"] + data["least_fair"]}
    keys = ("verdict", "score", "low", "high")
    assert list(result.judged()) == [(name, *map(row.get, keys)) for name, row in latest.items()]
