import math

import pytest

import warbalance as wb
from tests.analysis.questions.teams import QUICK, figure, squad, team
from warbalance.simulation import simulator
from warbalance.workers import runner

SPECIAL = "Special: team dexterity +1D"
RED, BLUE = squad("Red", boss="Morale", ox=SPECIAL), squad("Blue", boss="Strike Team", seer="Initiative")
FIVE = ["Morale", "Initiative", "Strike Team", "Subterfuge", "Mass Assault"]
BATTLES = 4000
ERROR = 0.5 / math.sqrt(BATTLES)


@pytest.fixture(scope="module")
def result():
    return wb.leaders(RED, BLUE, battles=BATTLES, **QUICK)


def score(rosters, name, **options):
    return wb.match(*rosters, battles=BATTLES, seed=99, **QUICK, **options).scores[name].value


def test_each_team_gets_the_five_skills_and_its_own_special(result):
    assert result.effects.groupby("team").skill.agg(list).to_dict() == {"Red": [*FIVE, "Special"], "Blue": FIVE}


def test_each_effect_agrees_with_two_plain_matches_on_fresh_seeds(result):
    for each in result.to_dict()["effects"]:
        other, skill = squad("Other"), SPECIAL if each["skill"] == "Special" else each["skill"]
        plain = score([squad("Us", boss=skill), other], "Us") - score([squad("Us"), other], "Us")
        assert each["effect"] == pytest.approx(plain, abs=4 * math.sqrt(3) * ERROR)
    assert result.effects.effect.max() > 0.2


@pytest.mark.parametrize("tactic", ["simple", "tactician"])
def test_a_skill_that_cannot_matter_is_worth_exactly_nothing_and_says_why(tactic):
    crew = wb.Roster("Crew", [figure("Hand", count=2), figure("Chief", willpower="5D"), figure("Mate", willpower="5D")])
    found = wb.leaders(crew, team("Brute", strength="7D", health=9), battles=300, tactic=tactic, workers=1)
    effects = found.effects.set_index(["team", "skill"])
    reasons = {
        ("Crew", "Morale"): "no enemy attacks Willpower",
        ("Crew", "Strike Team"): "no enemy has a teammate to help it up",
        ("Brute", "Mass Assault"): "a lone figure has nobody to join",
    }
    for key, reason in reasons.items():
        assert effects.loc[key, ["effect", "activity", "why_idle"]].tolist() == [0, 0, reason]
        assert effects.high[key] == -effects.low[key] == pytest.approx(3 / 300, rel=0.01)
    assert effects.activity["Crew", "Initiative"] == pytest.approx(0.5, abs=4 * 0.5 / math.sqrt(300))


def test_going_first_can_be_a_loss():
    # Whoever moves first ends beside the other, and is hit first.
    rosters = (team(name, strength="8D", movement=11) for name in "AB")
    effects = wb.leaders(*rosters, battles=2000, **QUICK).effects
    assert (effects.query("skill == 'Initiative'").high < 0).all()


def test_the_matrices_agree_with_plain_matches(result):
    assert list(result.skill_matrix.index) == ["No skill", *FIVE, "Special"]
    assert list(result.skill_matrix.columns) == ["No skill", *FIVE]
    plain = score([RED, BLUE], "Red", leader={"Red": "Ox", "Blue": "Seer"})
    assert result.leader_matrix.loc["Ox", "Seer"] == pytest.approx(plain, abs=4 * math.sqrt(2) * ERROR)
    assert result.skill_matrix.loc["Special", "Initiative"] == pytest.approx(plain, abs=4 * math.sqrt(2) * ERROR)


def test_picks_follow_the_matrix_and_have_its_scores(result):
    found, matrix = result.to_dict(), result.leader_matrix
    red, blue = found["safest_picks"]
    assert (red["leader"], blue["leader"]) == (matrix.min(axis=1).idxmax(), matrix.max().idxmin())
    replies = result.best_replies.set_index(["team", "enemy_leader"]).leader
    assert replies["Red"].to_dict() == matrix.idxmax().to_dict()
    assert replies["Blue"].to_dict() == matrix.idxmin(axis=1).to_dict()
    fairest = found["fairest_leaders"]
    assert (fairest["first"], fairest["second"]) == (matrix - 0.5).abs().stack().idxmin()
    for picked, cell in [
        (fairest["score"], matrix.loc[fairest["first"], fairest["second"]]),
        (red["score"], matrix.loc[red["leader"], red["enemy_leader"]]),
        (1 - blue["score"], matrix.loc[blue["enemy_leader"], blue["leader"]]),
    ]:
        assert picked == pytest.approx(cell)
    assert (red["score"], 1 - blue["score"]) == pytest.approx((matrix.min(axis=1).max(), matrix.max().min()))


def test_a_pick_is_reported_from_fresh_dice(result):
    pick = result.to_dict()["safest_picks"][0]
    leaders = {"Red": pick["leader"], "Blue": pick["enemy_leader"]}
    searched = wb.match(RED, BLUE, leader=leaders, battles=BATTLES, **QUICK).scores["Red"].value
    assert 1e-9 < abs(pick["score"] - searched) < 4 * math.sqrt(2) * ERROR


def test_precision_sets_every_figures_battles_before_the_run():
    found = wb.leaders(RED, BLUE, precision=5, **QUICK).to_dict()
    assert max(each["high"] - each["low"] for each in found["effects"]) <= 2 * 0.05
    assert min(each["battles"] for each in found["skill_matrix"]) == math.ceil((100 / 7.5) ** 2)
    assert found["fairest_leaders"]["battles"] == (100 / 2.5) ** 2


def test_no_matchup_is_played_twice(monkeypatch):
    played, pieces = [], runner.BattleRunner.batches

    def spy(self, matchups, *others):
        played.extend(matchups)
        return pieces(self, matchups, *others)

    monkeypatch.setattr(runner.BattleRunner, "batches", spy)
    wb.leaders(RED, BLUE, battles=5, **QUICK)
    assert len(played) == len(set(played)) > 42


def test_a_run_too_long_to_hold_is_paired_in_laps_on_new_dice(monkeypatch):
    one_lap = wb.leaders(RED, BLUE, battles=200, **QUICK).effects
    monkeypatch.setattr(simulator, "MOST_KEPT", 12 * 200)
    laps = wb.leaders(RED, BLUE, battles=400, **QUICK).effects
    assert (laps.battles == 400).all()
    assert (laps.activity == 0).tolist() == (one_lap.activity == 0).tolist()
    assert laps.effect.tolist() != one_lap.effect.tolist()


def test_the_cutting_of_a_run_changes_no_byte(monkeypatch):
    whole = wb.leaders(RED, BLUE, battles=60, **QUICK).to_json()
    monkeypatch.setattr(runner, "TASK_SECONDS", 0.001)
    assert wb.leaders(RED, BLUE, battles=60, **QUICK).to_json() == whole


def test_three_teams_get_their_effects():
    found = wb.leaders(RED, BLUE, squad("Green"), battles=300, **QUICK)
    assert found.effects.team.value_counts().to_dict() == {"Red": 6, "Blue": 5, "Green": 5}
    assert found.effects.set_index("skill").low["Special"] > 0
    assert found.leader_matrix.empty


def test_a_folder_gives_each_skills_worth_across_its_teams(tmp_path):
    for name, rank in {"a": "3D", "b": "4D", "c": "5D"}.items():
        stats = "\n".join(f'{key} = "{value}"' for key, value in figure(name, strength=rank).items())
        (tmp_path / f"{name}.toml").write_text(f'name = "{name}"\n[[figures]]\n{stats}\nmovement = 11\ncount = 2')
    found = wb.leaders(tmp_path, battles=1000, **QUICK)
    worth = found.worth.set_index("skill")
    assert (worth.battles == 6000).all()
    assert worth.effect.to_dict() == pytest.approx(found.effects.groupby("skill").effect.mean().to_dict())
    assert worth.why_idle["Morale"] == "no enemy attacks Willpower"
    against = [wb.leaders(tmp_path / "b.toml", tmp_path / f"{other}.toml", battles=1000, **QUICK) for other in "ac"]
    first, *singles = (
        each.effects.set_index(["team", "skill"]).effect["b", "Initiative"] for each in (found, *against)
    )
    assert first == pytest.approx(sum(singles) / 2, abs=4 * 0.5 / math.sqrt(1000))
