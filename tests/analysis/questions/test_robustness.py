import json
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pytest
from typer.testing import CliRunner

import warbalance as wb
from simcore.records import TIMEOUT
from tests.analysis.questions.teams import QUICK, army, team
from tests.simcore.warmarvel import random_teams
from warbalance.cli.commands import app
from warbalance.inputs.settings import settings_in
from warbalance.loading.matchup import prepare
from warbalance.loading.tactics import every_tactic
from warbalance.questions.robustness.best_tactics import best_play
from warbalance.questions.robustness.cases import BattleBudget, Bearing, Case, CaseKind, Cases, Finding, try_cases
from warbalance.simulation.outcomes import WHOLE, Outcomes
from warbalance.simulation.simulator import Simulator, VariantPair
from warbalance.stats.intervals import Sums
from warbalance.workers.runner import BattleRunner

SHORT = {"settings": {"max_rounds": 12}, "workers": 1}


def outcomes(wins, losses, timeouts=0):
    battles, half = wins + losses + timeouts, WHOLE // 2
    parts = [Sums(battles, n * WHOLE + timeouts * half, n * WHOLE**2 + timeouts * half**2) for n in (wins, losses)]
    return Outcomes(Counter({0: wins, 1: losses, TIMEOUT: timeouts}), tuple(parts), Sums(battles), Sums(battles), {})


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
    forced = [case for case in Cases(setup).played if case.kind is CaseKind.FIRST]
    places = [BattleRunner(setup.adapter.game, 1).transcripts(case.matchup, range(20))[0].place for case in forced]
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
    tactics = len(every_tactic(prepare(rosters).adapter.game))
    kinds = Counter(result.table.kind)
    assert (kinds["tactic"] + 1, kinds["unequal tactics"], kinds["table"]) == (tactics, tactics**2 - tactics, 2)


@pytest.mark.parametrize(
    ("baseline", "case", "kind", "bearing"),
    [
        ((2000, 2000), (2800, 1200), CaseKind.READING, Bearing.BREAKS),  # fair becomes unfair
        ((2800, 1200), (2000, 2000), CaseKind.TABLE, Bearing.BREAKS),  # unfair becomes fair
        ((2800, 1200), (1200, 2800), CaseKind.TACTIC, Bearing.BREAKS),  # unfair, the other way
        ((2800, 1200), (1800, 2200), CaseKind.READING, Bearing.BREAKS),  # undecided, but for the other team
        ((2800, 1200), (2200, 1800), CaseKind.READING, Bearing.OPEN),  # undecided, for the same team
        ((2000, 2000), (2200, 1800), CaseKind.READING, Bearing.OPEN),
        ((2100, 1900), (1900, 2100), CaseKind.READING, Bearing.AGREES),  # fair either way
        ((2200, 1800), (2800, 1200), CaseKind.READING, Bearing.DECIDES),
        ((2250, 1750), (2270, 1730), CaseKind.READING, Bearing.NOTHING),  # decided only by luck
        ((2800, 1200), (100, 1900, 2000), CaseKind.READING, Bearing.NOTHING),  # a stalemate
        ((2800, 1200), (100, 3090, 810), CaseKind.READING, Bearing.OPEN),  # a break, unless it really is a stalemate
        ((0, 0, 4000), (2000, 2000), CaseKind.TABLE, Bearing.BREAKS),
        ((0, 0, 4000), (2200, 1800), CaseKind.TABLE, Bearing.BREAKS),  # fair or not, it is no stalemate
        ((0, 0, 4000), (1600, 1590, 810), CaseKind.TABLE, Bearing.OPEN),
        ((1600, 1590, 810), (0, 0, 4000), CaseKind.TABLE, Bearing.NOTHING),  # the baseline may be no stalemate
        ((2000, 2000), (4000, 0), CaseKind.FIRST, Bearing.NOTHING),
        ((2000, 2000), (4000, 0), CaseKind.UNEQUAL, Bearing.NOTHING),
        ((2000, 2000), (4000, 0), CaseKind.ALLIANCE, Bearing.NOTHING),
    ],
)
def test_what_breaks_a_verdict(baseline, case, kind, bearing):
    matchup = prepare([team("A"), team("B")]).matchup
    before, after = (Finding(Case(kind, "", "", matchup), outcomes(*counts), 5) for counts in (baseline, case))
    assert after.bearing(before) is bearing


@pytest.mark.parametrize(
    ("wins", "bearing"),
    [((600, 200, 200), Bearing.AGREES), ((450, 450, 100), Bearing.OPEN), ((100, 450, 450), Bearing.BREAKS)],
)
def test_a_favourite_among_three_can_be_lost_to_two_that_are_level(wins, bearing):
    case = Case(CaseKind.READING, "", "", prepare([team(name) for name in "ABC"]).matchup)

    def finding(counts):
        parts = tuple(Sums(1000, n * WHOLE, n * WHOLE**2) for n in counts)
        return Finding(case, Outcomes(Counter(dict(enumerate(counts))), parts, Sums(1000), Sums(1000), {}), 5)

    assert finding(wins).bearing(finding((700, 150, 150))) is bearing


def test_luck_at_the_edge_of_the_band_is_no_hinge():
    """A mirror match with no band is on its edge, and these cases change only the dice."""
    setup = prepare([team("A"), team("B")], tactic="simple")
    cases = [Case(CaseKind.READING, "", "", replace(setup.matchup, stream=stream)) for stream in range(200)]
    findings = try_cases(
        Simulator(BattleRunner(setup.adapter.game, 1, 1)), cases, 0.01, BattleBudget(200, 200, 1800, None, 1)
    )
    assert findings[0].verdict == "undecided"
    assert sum(finding.verdict == "unfair" for finding in findings) >= 3
    assert {finding.bearing(findings[0]) for finding in findings} == {Bearing.NOTHING}


class Coins:
    """Stands in for the engine: the first team wins with the chance that the matchup's round limit spells."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def outcomes(self, matchups, battles):
        wins = [int(self.random.binomial(battles, each.settings.max_rounds / 1000)) for each in matchups]
        return [outcomes(n, battles - n) for n in wins]


def tosses(*thousandths):
    matchup = prepare([team("A"), team("B")]).matchup
    matchups = [replace(matchup, settings=replace(matchup.settings, max_rounds=each)) for each in thousandths]
    return [Case(CaseKind.READING, "", "", each) for each in matchups]


PLAN = BattleBudget(4445, 6600, 40_000, 160_000, 3)


def test_intervals_stay_honest_over_repeated_looks():
    """Every case is exactly on the edge, where stopping at the first clear answer does the most harm."""
    cases = tosses(500, 550)

    def covered(plan):
        last = [try_cases(Coins(seed), cases, 5, plan)[1] for seed in range(1000)]
        return np.mean([not each.score.excludes(0.55) for each in last])

    error = (0.05 * 0.95 / 1000) ** 0.5
    assert covered(PLAN._replace(looks=1)) < 0.95 - 3 * error < covered(PLAN)


def test_only_open_cases_get_more_battles_and_none_passes_the_cap():
    findings = try_cases(Coins(1), tosses(500, 500, 540, 550), 5, PLAN)
    assert [each.outcomes.battles for each in findings] == [40_000, 6600, 40_000, 160_000]
    assert [each.is_open(findings[0]) for each in findings] == [False, False, False, True]
    assert try_cases(Coins(1), tosses(550), 5, PLAN)[0].outcomes.battles == 160_000


EDGE = (
    team("A", strength="6D", willpower="2D"),
    team("B", strength="4D+1", armor="2D+2", willpower="2D", health=5),
)


def test_a_case_just_outside_the_fair_range_is_found_out():
    """Under `wounds=every_roll` B scores 55.4%, which a first look cannot tell from 55%."""
    setup = prepare(EDGE)
    cases = [case for case in Cases(setup).played if case.change in ("as given", "wounds=every_roll")]
    baseline, case = try_cases(Simulator(BattleRunner(setup.adapter.game, 1, 1)), cases, 5, PLAN)
    assert baseline.verdict == "fair"
    assert case.bearing(baseline) in (Bearing.BREAKS, Bearing.OPEN)
    assert case.outcomes.battles == 160_000
    assert not case.score.excludes(0.446)


@pytest.mark.parametrize(
    ("options", "verdict"),
    [({"precision": 5, "band": 5.4}, "fair"), ({"battles": 500, "band": 11}, "fair"), ({"battles": 9}, "undecided")],
)
def test_an_open_question_does_not_hold(options, verdict):
    result = wb.robustness(*EDGE, workers=1, **options)
    found, words = json.loads(result.to_json()), " ".join(str(result).split())
    assert (result.verdict, result.holds, found["holds"], result.hangs_on) == (verdict, None, None, [])
    assert found["open_cases"] == [case["change"] for case in found["cases"] if case["open"]] != []
    assert "The question is open" in words and "verdict holds" not in words
    table = result.document().sections[0].parts[1]
    assert sum(row[-1] == "open" for row in table.rows) == len(result.open_cases)
    assert "Which tactics are best is open" in words
    if "battles" in options:
        assert set(result.table.battles) == {options["battles"]}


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
        Finding(Case(CaseKind.TACTIC, "", "", cases.pairing(*pair)), outcomes(n, 1000 - n), 5)
        for pair, n in wins.items()
    ]
    best = best_play(Scripted(), cases, found, 1000).to_dict()
    assert best["tactics"] == pytest.approx({"tactician": 1 / 2, "simple": 1 / 2})
    assert best["against"] == pytest.approx({"tactician": 1 / 3, "simple": 2 / 3})
    assert best["low"] < best["win_rate"] == pytest.approx(0.5)


def test_luck_makes_no_mix_and_no_best_tactic():
    cases = Cases(prepare([team("A"), team("B")]))
    cases.tactics = ["tactician", "simple"]
    pairs = [(a, b) for a in cases.tactics for b in cases.tactics]
    found = [
        Finding(Case(CaseKind.TACTIC, "", "", cases.pairing(*pair)), outcomes(n, 1000 - n), 5)
        for pair, n in zip(pairs, [510, 495, 490, 505], strict=True)
    ]
    best = best_play(Coins(1), cases, found, 1000).to_dict()
    assert (best["tactics"], best["tactics_level_with"]) == ({"tactician": 1}, ["simple"])
    assert (best["against"], best["against_level_with"]) == ({"simple": 1}, ["tactician"])


def plain(seed):
    """A random team, less all that some reading needs."""
    rough, needy = random_teams.team(seed, 3), ("Attack Area", "Sneak", "Teleport Attack", "Afflict")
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
        ([army("A", 2, **FURIOUS), army("B", 2, "Blue")], {"ranged_formation_bonus", "brainwash_retry", "kills_score"}),
        ([army("A", 4, "Mage Spawn"), army("B", 4, reach=0)], {"ranged_formation_bonus", "kills_score"}),
    ],
)
def test_a_setting_that_cannot_matter_changes_no_battle(rosters, idle):
    setup = prepare(rosters, settings={"max_rounds": 10})
    cases, base = Cases(setup), setup.matchup
    assert set(cases.not_run) == idle
    comparisons = [
        VariantPair(
            both := cases.pairing(tactic, tactic), replace(both, settings=replace(base.settings, **{key: value})), 0
        )
        for key, setting in settings_in(type(base.settings)).items()
        for value in setting.alternatives(getattr(base.settings, key))
        for tactic in cases.tactics
        if key in idle
    ]
    changes = Simulator(BattleRunner(setup.adapter.game, 1, 1)).changes(comparisons, 60)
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
    assert set(Cases(prepare([army("A", 2), army("B", 1)])).not_run) == {"kills_score"}


def test_a_new_setting_is_varied_with_no_more_work():
    @dataclass
    class Settings:
        moon: Literal["full", "new", "half"] = "new"
        rain: bool = False
        size: int = 3

    found = [
        (key, value)
        for key, each in settings_in(Settings).items()
        for value in each.alternatives(getattr(Settings, key))
    ]
    assert found == [("moon", "full"), ("moon", "half"), ("rain", True), ("size", 2), ("size", 4)]


def test_a_table_too_small_is_named_and_not_run():
    cases = Cases(prepare([army("A", 1), army("B", 1)], settings={"table": "20x20"}))
    assert "no room" in cases.not_run["table=13x13"]
    assert [case.change for case in cases.played if case.kind is CaseKind.TABLE] == ["table=27x27"]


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
    assert (answer["verdict"], answer["holds"], answer["hangs_on"]) == ("stalemate", True, [])
    assert all({"change", "win_rate", "verdict"} <= set(case) for case in answer["cases"])
    assert CliRunner().invoke(app, [*words, "--battles", "0"]).exit_code == 2
