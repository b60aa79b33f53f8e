"""Tactics as users give them: files, names and Python."""

import json
import shlex
from dataclasses import replace

import numpy as np
import pytest

import warbalance as wb
from simcore.contract import RulesError
from simcore.scripts import PythonTactic
from simcore.wargames.orders import Orders
from simcore.wargames.tactics import TACTICS
from simcore.warmarvel.action import ESCAPE, HELP, MOVE, PASS, Action
from simcore.warmarvel.rules.legality import fouls
from simcore.warmarvel.tactics import Simple
from tests.simcore.scripting import WARGAMES, WARMARVEL, fights, games, told
from tests.simcore.warmarvel.referee import judge
from tests.simcore.warmarvel.whimsy import Whimsy
from warbalance.inputs.errors import InputError
from warbalance.loading.matchup import prepare
from warbalance.loading.rosters import bundled_paths, could_be_roster

PAIR = ("harbor-watch", "cinder-syndicate")
SHORT = {"battles": 40, "workers": 1, "settings": {"max_rounds": 6}}


@pytest.fixture
def written(tmp_path):
    def write(text, name="mine.toml"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('do = "atack"', ["line 5", "Did you mean 'attack'", "Choose from: attack, engage"]),
        ('do = "attack"\nto = "weekest enemy"', ["line 6", "'weakest'", "nearest, farthest"]),
        ('do = "attack"\nto = "friend"', ["line 6", "one of: enemy"]),
        ('do = "pass"\nwhen = "__import__(1)"', ["line 6", "unknown condition", "wounded"]),
        ('do = "pass"\nwhen = "helth < 2"', ["line 6", "'health'"]),
        ('do = "pass"\nwhen = "chance 30"', ["line 6", "30% or as 0.3"]),
        ('do = "pass"\nto = "enemy"', ["line 6", "takes none"]),
        ('do = "pass"\nwehn = "hurt"', ["line 6", "'when'"]),
        ('do = "pass"\notherwise = "simple"', ["line 6", "top of the file"]),
        ('do = "pass"\nwho = "Bolard"', ["line 6", "Did you mean 'Bollard'"]),
        ('do = "attack"\nto = "enemy named Nobody"', ["line 6", "no figure in this fight"]),
        ('when = "hurt"', ["line 4", "Choose from: attack"]),
        ('do = "pass"\n' + '[[rules]]\ndo = "pass"\n' * 49, ["from 1 to 50 rules"]),
    ],
)
def test_a_mistake_is_refused_with_its_line_and_the_choices(written, text, words):
    with pytest.raises(InputError) as error:
        prepare(PAIR, tactic=written(f'[[rules]]\ndo = "help"\n\n[[rules]]\n{text}\n'))
    assert [word for word in words if word not in str(error.value)] == []


def test_a_named_figure_alone_obeys_and_every_action_is_counted(written):
    path = written('otherwise = "simple"\n[[rules]]\nwho = "bollard"\ndo = "pass"\n[[rules]]\ndo = "land"')
    result = wb.match(*PAIR, tactic=path, **SHORT).to_dict()
    fired = [row["fired"] for row in result["rules"]]
    assert [count > 0 for count in fired] == [True, False, True, False, False, True]
    assert sum(fired) == round(result["mean_actions"] * 40)
    assert [row["uses"] for row in result["skills"] if row["figure"] == "Bollard" and not row["printed"]] == []


def test_a_script_is_recorded_by_what_it_says_and_reproduced_by_its_path(written):
    paths = [
        written(f'name = "rush"\n[[rules]]\ndo = "{do}"', f"{n}.toml") for n, do in enumerate(("pass", "PASS", "land"))
    ]
    setups = [prepare(PAIR, tactic=[path, "rush"]) for path in paths]
    records = [json.dumps(setup.record()) for setup in setups]
    assert records[0] == records[1] != records[2] and ".toml" not in records[0]
    assert len(set(setups[0].record()["tactics"])) == 2
    assert str(paths[0]) in shlex.split(setups[0].command("match"))


def test_sloppy_errs_at_its_rate():
    errors, usual = (
        row["fired"] for row in wb.match(*PAIR, tactic=["sloppy:0.3", "simple"], **SHORT).to_dict()["rules"]
    )
    assert errors / (errors + usual) == pytest.approx(0.3, abs=4 * (0.21 / (errors + usual)) ** 0.5)


@pytest.mark.parametrize(("game", "pair"), [("warmarvel", PAIR), ("wargames", ("lantern-legion", "hollow-court"))])
def test_the_starter_runs_and_is_no_roster(tmp_path, game, pair):
    wb.new("tactic", tmp_path / "t.toml", game=game)
    assert wb.match(*pair, tactic=tmp_path / "t.toml", **SHORT).rules["fired"].sum()
    assert not could_be_roster(tmp_path / "t.toml") and "rush" not in bundled_paths()


def test_a_tactic_in_python_plays_on_several_workers():
    def idle(now):
        return Action.only(PASS)

    options = SHORT | {"workers": 2}
    ours = wb.match(*PAIR, tactic=[Simple, idle], **options).to_dict()
    assert ours["tactics"] == ["Simple", "idle"]
    assert ours["figures"] == wb.match(*PAIR, tactic=["simple", idle], **SHORT).to_dict()["figures"]


@pytest.mark.parametrize("table", ["powers", "walls", "ruler"])
def test_no_legal_action_is_refused(table):
    assert told(WARMARVEL, fights(table, [PythonTactic("whimsy", Whimsy)], 3), 6)


@pytest.mark.parametrize(
    ("action", "rule"),
    [
        (Action.only(MOVE, dx=np.array([100])), "within the figure's movement"),
        (Action.only(MOVE, dx=np.array([256])), "small whole numbers"),
        (Action.only(MOVE, dx=np.array([0.5])), "small whole numbers"),
        (Action.only(MOVE, aloft=np.array([1])), "only a flier"),
        (Action.only(ESCAPE), "only a grappled figure"),
        (Action.only(HELP), "knocked-out friend"),
        (Action.only(0, target=np.array([99])), "standing enemy|one of the figure's skills"),
        (Action.only(99), "one of the figure's skills"),
        (None, "must return an Action"),
    ],
)
def test_an_illegal_action_is_refused(action, rule):
    with pytest.raises(RulesError, match=rule):
        wb.match(*PAIR, tactic=lambda now: action, **SHORT)


class Meddler(Whimsy):
    """Garbles some fields of legal actions, and passes wherever the check objects."""

    def choose(self, now):
        legal, battles, fields = super().choose(now), len(now.state), {}
        limits = {
            "what": (-4, self.tables.skill_count),
            "target": (0, self.tables.rows),
            "aloft": (0, 2),
            "sneak": (0, 3),
        }
        rows = {"joiners": (now.turn.team.stop - now.turn.team.start,), "also": (len(now.enemies.numbers),)}
        for name, values in vars(legal).items():
            shape = (*rows.get(name, ()), battles)
            noise = self.random.integers(*limits.get(name, (0, 3) if name in rows else (-4, 5)), shape)
            fields[name] = np.where(self.random.random(shape) < 0.15, noise, values).astype(values.dtype)
        action = Action(**fields)
        objection = np.any([np.broadcast_to(broken, battles) for _, broken in fouls(now, action)], axis=0)
        return action.unless(objection, Action.only(PASS))


@pytest.mark.parametrize("table", ["powers", "walls"])
def test_whatever_the_check_lets_through_satisfies_the_referee(table):
    for battle in told(WARMARVEL, fights(table, [PythonTactic("meddler", Meddler)], 8), 10):
        judge(*battle)


def test_war_games_takes_orders_that_it_can_read():
    def astray(state):
        orders = Orders(len(state))
        orders.actor[:] = 999
        return orders

    (game,) = games(["simple"], variants=1, max_rounds=5)
    own = replace(game, tactics=(PythonTactic("own", TACTICS["simple"]), "simple"))
    assert told(WARGAMES, [own], 2)[1][1:] == told(WARGAMES, [game], 2)[1][1:]
    with pytest.raises(RulesError, match="`actor`"):
        told(WARGAMES, [replace(game, tactics=(PythonTactic("astray", astray),) * 2)], 1)
