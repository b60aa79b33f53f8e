"""One battle, played by hand: the test places the figures, chooses their actions and says what the dice show."""

from dataclasses import replace

import numpy as np

from simcore.block import BattleIds
from simcore.contract import Matchup
from simcore.dice import Pool
from simcore.events import Transcript
from simcore.scripts import PythonTactic
from simcore.warmarvel.action import ESCAPE, HELP, MOVE, PASS, SNEAKS, Action
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.figures import Team, side_of
from simcore.warmarvel.model.scenario import Entrance
from simcore.warmarvel.model.settings import Settings
from warbalance.loading.teams import load_team

WITHOUT_A_SKILL = {"Pass": PASS, "Move": MOVE, "Help": HELP, "Escape": ESCAPE}


def at(x, y, name, *skills, left=None, **printed):
    """Return a figure in that area, with `left` health. It has 3D in everything, unless told otherwise."""
    abilities = dict.fromkeys(("dexterity", "strength", "armor", "willpower"), "3D")
    entry = {"name": name, "skills": list(skills), **abilities, **printed}
    (figure,) = load_team({"name": name, "figures": [entry]}).figures
    return replace(figure, entrance=Entrance((x, y), left))


def team(*figures):
    """Return a team that its first figure leads."""
    return Team.of(figures[0].name, figures, leader=0)


def allied(*teams):
    return side_of(teams)


class ScriptedDice:
    def __init__(self):
        self.sums_to_come = []

    def sums(self, keys, dice):
        taken, self.sums_to_come = self.sums_to_come[: dice.size], self.sums_to_come[dice.size :]
        return np.array(taken, np.int16).reshape(dice.shape)


class Battle:
    """Each side is a team, an alliance or a lone figure. The first side goes first."""

    def __init__(self, *sides, tactic=None, **settings):
        sides = tuple(side if hasattr(side, "figures") else team(side) for side in sides)
        tactic = tactic or PythonTactic("by hand", lambda now: self._chosen)
        matchup = Matchup(sides, Settings(**settings), (tactic,) * len(sides), first=0)
        WarMarvel().check(matchup)
        self._arena, self._transcript = WarMarvel().arena([matchup]), Transcript()
        self._arena.tables.dice = self._dice = ScriptedDice()
        only_battle = BattleIds(np.zeros(1, int), np.zeros(1, int), np.ones(1, np.uint64))
        self._state = self._arena.start_battles(only_battle, self._transcript)
        self._steps = self._every_step()
        self._now = next(self._steps)

        figures = [(side, place) for side in sides for place in range(len(side.figures))]
        numbers = self._arena.tables.number[self._state.figure_id[:, 0]].tolist()
        self._names = [side.figures[place].name for side, place in figures]
        self._row = {name: numbers.index(number) for number, name in enumerate(self._names)}
        self._deeds = {name: WarMarvel().deeds(*figure) for name, figure in zip(self._names, figures, strict=True)}

    def do(self, name, what, target=None, *, dice=(), to=None, aloft=False, sneak=None, push=(0, 0), joined_by=()):
        """Let everyone pass until this figure's turn, and take the action. `dice` are each pool's sum, without pips.

        Return the pools that were rolled, by their roles.
        """
        self._wait_for(name)
        dx, dy = np.subtract(to, self.area(name)) if to else (0, 0)
        joiners = np.zeros((self._now.turn.team_size, 1), int)
        for mate, skill in joined_by:
            joiners[self._row[mate] - self._now.turn.team.start] = self._what(mate, skill) + 1
        details = self._row.get(target, 0), dx, dy, int(aloft), *push, SNEAKS.get(sneak, 0), joiners
        return self.step(dice, Action(self._what(name, what), *details))

    def step(self, dice=(), action=None):
        """Let the next figure act, as its tactic chooses unless an action is given."""
        self._chosen, self._dice.sums_to_come, events = action, list(dice), self._transcript.events[0]
        before = len(events)
        self._arena.apply(self._state, self._now, self._arena.choose(self._state, self._now), self._transcript)
        assert not self._dice.sums_to_come, "some of the dice were not rolled"
        self._now = next(self._steps, None)
        return {roll["role"]: str(Pool(roll["dice"], roll["pips"])) for roll in events[before:] if "role" in roll}

    def targets(self, name, what):
        """Return whom the figure could do this to, when its turn next comes."""
        self._wait_for(name)
        (legal,) = (each for each in self._now.legal_actions() if each.what == self._what(name, what))
        return {other for other, row in self._row.items() if row in legal.targets[legal.allowed]}

    def may(self, name, what):
        return bool(self.targets(name, what))

    def health(self, name):
        return self._state.health[self._row[name], 0]

    def area(self, name):
        return self._state.x[self._row[name], 0], self._state.y[self._row[name], 0]

    def is_flying(self, name):
        return self._state.flying[self._row[name], 0]

    def is_held(self, name):
        return self._state.holder[self._row[name], 0] > 0

    @property
    def acting(self):
        return next(name for name, row in self._row.items() if row == self._now.row)

    @property
    def events(self):
        return self._transcript.events[0]

    def winner(self):
        """Let everyone pass to the end, and return the winning side's number, `DRAW` or `TIMEOUT`."""
        while self._now:
            self.step(action=Action.only(PASS))
        return self._arena.records(self._state, np.arange(1), self._transcript).winner[0]

    def _every_step(self):
        while self._state.live[0]:
            yield from self._arena.steps(self._state, self._transcript)

    def _wait_for(self, name):
        while self.acting != name:
            self.step(action=Action.only(PASS))

    def _what(self, name, what):
        """A skill is named by the start of its phrase."""
        if what in WITHOUT_A_SKILL:
            return WITHOUT_A_SKILL[what]
        deed = max(number for number, each in enumerate(self._deeds[name]) if each.name.startswith(what))
        skills, figure_id = self._arena.tables.skills, self._state.figure_id[self._row[name], 0]
        return int(np.flatnonzero((skills.deed[:, figure_id] == deed) & (skills.range[:, figure_id] >= 0))[0])
