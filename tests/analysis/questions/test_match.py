import gc
import json
import subprocess
import sys
import tracemalloc
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import warbalance as wb
from simcore.records import Records
from simcore.warmarvel.game import WarMarvel
from tests.analysis.questions.teams import QUICK, squad, team
from tests.simcore.warmarvel.markov import solve
from warbalance.loading.matchup import prepare
from warbalance.questions import match as match_module
from warbalance.simulation.outcomes import Outcomes
from warbalance.workers import runner

TRIO = (
    squad("Red"),
    team("Mob", 3, skills=["Attack Area 3D radius 1", "Heal 1"]),
    team("Guns", 2, skills=["Blast 5D"]),
)


def test_a_duel_agrees_with_the_markov_chain():
    rosters = team("Gunner", skills=["Blast 5D range 3"]), team("Bruiser", strength="6D", movement=4)
    settings = {"board": "4x4", "max_rounds": 7}
    found = wb.match(*rosters, settings=settings, **QUICK).to_dict()
    matchup = prepare(rosters, tactic="simple", settings=settings).matchup
    duel, error = solve(matchup), 0.5 / 200
    assert (
        found["battles"] == 40_000 == sum(each["wins"] for each in found["teams"]) + found["draws"] + found["timeouts"]
    )
    assert [each["win_rate"] for each in found["teams"]] == pytest.approx(duel.wins, abs=4 * error)
    assert [each["score"] for each in found["teams"]] == pytest.approx(duel.scores, abs=4 * error)
    assert all(each["high"] - each["low"] <= 0.01 for each in found["teams"])
    assert found["mean_actions"] == pytest.approx(duel.mean_actions, rel=0.01)
    edge = solve(matchup, first=0).scores[0] - solve(matchup, first=1).scores[0]
    assert found["closeness"]["first_move_edge"] == pytest.approx(edge, abs=8 * error)


def story(events, winner, team_of):
    """One battle's measures, worked out from its transcript by the definitions in the docs."""
    start, *rounds = [event["health"] for event in events if event["kind"] == "round"]
    shares = [[left / full for left, full in zip(health, start, strict=True)] for health in rounds]
    ahead = [share.index(max(share)) for share in shares if share.count(max(share)) == 1] + [winner] * (winner >= 0)
    finals = [event for event in events if event["kind"] == "final" and team_of[event["figure"]] == winner]
    blows = [each for each in events if each["kind"] == "harm" and team_of[each["figure"]] != team_of[each["target"]]]
    return {
        "lead_changes": sum(before != after for before, after in pairwise(ahead)),
        "rout": winner >= 0 and sum(event["health"] for event in finals) / start[winner] > 0.6666,
        "comeback": winner >= 0 and any(max(share) - share[winner] > 0.19999 for share in shares),
        "first_blood": team_of[blows[0]["figure"]] if blows else None,
        "kept": sum(event["health"] for event in finals) / start[winner],
    }


@pytest.mark.parametrize("rosters", [TRIO, (squad("Red"), squad("Blue"))])
def test_every_measure_agrees_with_the_transcripts(rosters):
    battles, settings = 150, {"max_rounds": 13, "friendly_fire": True, "board": "6x6"}
    result = wb.match(*rosters, battles=battles, settings=settings, workers=1)
    setup = prepare(rosters, settings=settings)
    teams = setup.matchup.teams
    team_of = [number for number, each in enumerate(teams) for _ in each.figures]
    records, transcripts = runner.BattleRunner(setup.adapter.game, 1).transcripts(setup.matchup, range(battles))
    winners = records.winner.tolist()
    stories = [story(events, winner, team_of) for events, winner in zip(transcripts, winners, strict=True)]
    won = [each for each, winner in zip(stories, winners, strict=True) if winner >= 0]
    assert 0 < len(won) < battles

    rows, closeness = result.per_battle, result.to_dict()["closeness"]
    assert rows.winner.fillna("").tolist() == [teams[winner].name if winner >= 0 else "" for winner in winners]
    assert rows.outcome.tolist() == [{-1: "draw", -2: "timeout"}.get(winner, "win") for winner in winners]
    assert rows.first_blood.tolist() == [teams[each["first_blood"]].name for each in stories]
    for measure in ("lead_changes", "rout", "comeback"):
        assert rows[measure].tolist() == [each[measure] for each in stories]
        assert rows[measure].any()
    assert closeness["rout_rate"] == pytest.approx(np.mean([each["rout"] for each in won]))
    assert closeness["comeback_rate"] == pytest.approx(np.mean([each["comeback"] for each in won]))
    assert closeness["winner_health"] == pytest.approx(np.mean([each["kept"] for each in won]), abs=1e-4)
    scores, drew_it = rows["score: Red"], rows.first_blood == "Red"
    assert closeness["first_blood_edge"] == pytest.approx(scores[drew_it].mean() - scores[~drew_it].mean())

    counts = Counter()
    for event in (event for events in transcripts for event in events):
        if event["kind"] == "harm":
            hostile = team_of[event["figure"]] != team_of[event["target"]]
            counts["damage_taken", event["target"]] += event["lost"]
            counts["damage_dealt", event["figure"]] += event["lost"] * hostile
            counts["knockouts", event["figure"]] += event["felled"] * hostile
        elif event["kind"] == "final":
            counts["survival", event["figure"]] += event["standing"]
        elif event["kind"] == "use":
            counts["uses", event["figure"]] += 1
            counts["hits", event["figure"]] += event["hit"]
    kinds = [(each.name, figure.name.rstrip("123")) for each in teams for figure in each.figures]
    twins = [[twin for twin, other in enumerate(kinds) if other == kind] for kind in kinds]
    who = ["team", "figure"]
    figures = result.figures.join(result.skills.groupby(who)[["uses", "hits"]].sum() / battles, on=who)
    for measure in ("damage_taken", "damage_dealt", "knockouts", "survival", "uses", "hits"):
        shared = [np.mean([counts[measure, twin] for twin in group]) for group in twins]
        assert (figures[measure] * battles).tolist() == pytest.approx(shared)


def test_row_k_is_the_battle_that_replay_tells():
    rows = wb.match(*TRIO, battles=40, seed=7, **QUICK).per_battle
    for battle in rows.drop_duplicates("winner").index:
        told = wb.replay(*TRIO, battle=battle, seed=7, tactic="simple").to_dict()
        assert told["winner"] == rows.winner[battle]


def test_neither_workers_nor_the_cutting_of_a_run_changes_a_byte(monkeypatch):
    monkeypatch.setattr(match_module, "WATCHED", 700)
    whole = wb.match(*TRIO, battles=1500, **QUICK)
    assert (whole.battles, whole.to_dict()["closeness"]["battles"], whole.figures.battles[0]) == (1500, 700, 700)
    assert wb.match(*TRIO, battles=1500, tactic="simple", workers=2).to_json() == whole.to_json()
    monkeypatch.setattr(runner, "TASK_SECONDS", 0.001)
    assert wb.match(*TRIO, battles=1500, **QUICK).to_json() == whole.to_json()
    assert wb.match(*TRIO, battles=1500, seed=2, **QUICK).scores != whole.scores


def test_memory_does_not_grow_with_the_battles(monkeypatch):
    monkeypatch.setattr(match_module, "WATCHED", 100)
    monkeypatch.setattr(runner, "TASK_SECONDS", 0.02)
    monkeypatch.setattr(WarMarvel, "effort", lambda *_: 1)

    held, pieces = [], runner.BattleRunner.batches

    def weighed(*arguments):
        for piece in pieces(*arguments):
            yield piece
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])

    monkeypatch.setattr(runner.BattleRunner, "batches", weighed)
    tracemalloc.start()
    wb.match(team("A"), team("B"), battles=200_000, settings={"board": "2x2", "max_rounds": 1}, **QUICK)
    tracemalloc.stop()
    assert len(held) > 10
    assert held[-1] - held[2] < 100_000  # under a byte a battle


def test_a_rout_is_unfair_and_dull():
    result = wb.match(team("Gnat"), team("Giants", 4, strength="9D", dexterity="6D"), battles=300, **QUICK)
    assert result.verdict == "unfair"
    assert result.closeness["rout_rate"].value == 1
    assert result.closeness["comeback_rate"].value == 0
    assert "Unfair: Giants scores 100% (98.7 to 100) under simple play" in str(result)


def test_figures_that_never_meet_are_a_stalemate():
    result = wb.match(team("A", movement=0), team("B", movement=0), battles=50, settings={"max_rounds": 3}, **QUICK)
    found = json.loads(result.to_json())
    assert (found["verdict"], found["timeouts"], found["teams"][0]["score"]) == ("stalemate", 50, 0.5)
    assert found["closeness"]["rout_rate"] is None
    assert "no battle had a winner" in str(result)


def test_the_band_and_the_battles_decide_between_fair_and_undecided():
    mirror = team("A", 2), team("A", 2)
    assert wb.match(*mirror, precision=1, **QUICK).verdict == "fair"
    assert wb.match(*mirror, precision=1, band=0.1, **QUICK).verdict == "undecided"
    assert wb.match(*mirror, battles=30, **QUICK).verdict == "undecided"


def test_there_is_no_first_move_edge_where_no_roll_decides():
    result = wb.match(squad("Red", ox="Initiative"), squad("Blue"), battles=100, **QUICK)
    assert result.to_dict()["closeness"]["first_move_edge"] is None


def test_a_skill_that_is_never_used_is_named():
    result = wb.match(team("Medic", skills=["Heal 1", "Blast 4D"]), team("Ox"), battles=100, **QUICK)
    assert result.to_dict()["never_used"] == [{"team": "Medic", "figure": "Medic", "skill": "Heal 1"}]
    assert "Heal 1 (Medic)" in str(result)


@pytest.mark.parametrize(("cut_short", "said"), [(20, False), (21, True)])
def test_a_verdict_says_when_over_a_fifth_of_games_reach_the_round_limit(cut_short, said):
    battles, teams = np.arange(100), np.ones((2, 100), bool)
    records = Records(battles % 2, battles, battles, teams, teams, teams, teams, {"round_limit": battles < cut_short})
    assert ("round limit" in Outcomes.of(records).sentence(["A", "B"], 5, "")) == said


@pytest.mark.parametrize("question", ["match", "leaders", "tournament"])
@pytest.mark.parametrize(
    "options",
    [
        {"battles": 0},
        {"battles": 2.5},
        {"battles": 10**12},
        {"battles": True},
        {"precision": 0},
        {"precision": float("nan")},
        {"precision": 1, "battles": 10},
        {"seed": -1},
        {"seed": None},
        {"workers": 0},
        {"band": "wide"},
        {"band": 60},
    ],
)
def test_bad_options_are_refused_by_name(question, options):
    with pytest.raises(wb.InputError, match=next(iter(options))):
        getattr(wb, question)(team("A"), team("B"), **options)


def test_the_terminal_view_needs_no_heavy_library():
    program = (
        "import sys, warbalance as wb\n"
        "wb.match('harbor-watch', 'briar-pact', battles=5).show()\n"
        "sys.exit(bool({'pandas', 'scipy', 'matplotlib', 'jinja2'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


def test_a_games_own_counts_are_summed_into_the_json():
    result = wb.match("lantern-legion", "hollow-court", battles=40, settings={"max_rounds": 2}, **QUICK)
    found, own = result.to_dict(), ["round_limit", "captures", "brainwashings"]
    assert {key: found[key] for key in own} == result.per_battle[own].sum().to_dict()
    assert found["round_limit"] == 40
    assert "of games reached the round limit" in found["summary"]


def test_a_match_judges_its_one_matchup():
    result = wb.match(*TRIO, battles=50, **QUICK)
    score = result.scores["Red"]
    assert list(result.judged()) == [("Red v Mob v Guns", result.verdict, score.value, score.low, score.high)]
