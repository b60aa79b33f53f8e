import numpy as np
import pytest

from warbalance.stats.matrices import cycles, equilibrium, league_mix, ratings

LADDER = np.array([300, 120, 0, -20, -400])


def expected_scores(ladder):
    return 1 / (1 + 10 ** ((ladder - ladder[:, None]) / 400))


def sampled(scores, battles, random):
    upper = np.triu(random.binomial(battles, scores) / battles, 1)
    return upper + np.tril(1 - upper.T, -1)


def rated(scores, battles):
    return ratings(scores, scores * (1 - scores), battles)


def test_exact_scores_give_back_the_ladder():
    assert [each.value for each in rated(expected_scores(LADDER), 10**7)] == pytest.approx(LADDER, abs=0.01)


def test_the_intervals_hold_a_planted_ladder_jointly():
    random = np.random.default_rng(1)
    tables = [rated(sampled(expected_scores(LADDER), 1000, random), 1000) for _ in range(1000)]
    held = [not any(each.excludes(truth) for each, truth in zip(table, LADDER, strict=True)) for table in tables]
    assert 0.93 <= np.mean(held) <= 0.98


@pytest.mark.parametrize("battles", [1, 4445, 10**9])
@pytest.mark.parametrize("teams", [2, 20])
def test_a_ladder_of_sweeps_has_finite_ratings_in_order(teams, battles):
    found = rated(np.triu(np.ones((teams, teams)), 1), battles)
    assert np.isfinite([(each.low, each.high) for each in found]).all()
    assert (np.diff([each.value for each in found]) < 0).all()


def beats(teams, *wins):
    matrix = np.zeros((teams, teams), bool)
    matrix[tuple(zip(*wins, strict=True))] = True
    return matrix


def test_cycles():
    assert cycles(np.triu(np.ones((6, 6), bool), 1)) == []
    assert cycles(beats(4, (0, 1), (1, 3), (3, 2), (2, 1))) == [(1, 3, 2)]
    assert cycles(beats(5, (4, 1), (1, 2), (2, 3), (3, 4), (0, 1))) == [(1, 2, 3, 4)]


def test_the_equilibrium_of_a_lopsided_rock_paper_scissors_with_a_loser():
    # Each of the three is played in proportion to the margin between the other two.
    edges = np.array([[0, 0.1, -0.2, 0.3], [-0.1, 0, 0.3, 0.3], [0.2, -0.3, 0, 0.3], [-0.3, -0.3, -0.3, 0]])
    mix, value = equilibrium(0.5 + edges)
    assert [*mix, value] == pytest.approx([3 / 6, 2 / 6, 1 / 6, 0, 0.5])
    shares = league_mix(0.5 + edges, np.full((4, 4), 0.01), battles=2500, seed=1)
    assert all(0.01 < each.high - each.low < 0.1 for each in shares[:3])
    assert shares[3].high == 0


def test_the_equilibrium_of_an_uneven_game():
    mix, value = equilibrium(np.array([[0.9, 0.2, 0.95], [0.4, 0.6, 0.7]]))
    assert [*mix, value] == pytest.approx([2 / 9, 7 / 9, 0.46 / 0.9])
