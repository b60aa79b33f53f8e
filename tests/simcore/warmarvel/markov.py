"""The exact result of a WarMarvel duel under `simple`, as a Markov chain that shares no code with the engine.

`solve(matchup)` takes two teams of one figure each and reads only their printed values. Every step of `simple` closes
the distance by one, so a state is the distance, both healths and the sneaks still unspent.
"""

from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

RANGES = {"Blast": None, "Mental Blast": None, "Melee": 0, "Reach": 1, "KO": 0}  # in the skills table's order
NOTICES = {"Sneak": ("Danger Sense", "Tracking"), "Teleport Attack": ("Danger Sense",)}
WOUNDED_ROLLS = {
    "own_action": ("hit", "damage"),
    "opposed_rolls": ("hit", "dodge"),
    "every_roll": ("hit", "dodge", "damage", "resist"),
}
NEGLIGIBLE = 1e-18


class Duel(NamedTuple):
    wins: tuple[float, float]
    timeouts: float
    mean_actions: float

    @property
    def scores(self):
        return tuple(wins + self.timeouts / 2 for wins in self.wins)


def solve(matchup, first=None):
    """Each team's chance to win. With `first`, given that this team has the first turn."""
    one, other = matchup.teams
    sides = _Duellist(one, other, matchup.settings), _Duellist(other, one, matchup.settings)
    quick = [number for number, side in enumerate(sides) if side.leads == "Initiative"]
    starters = [first] if first is not None else quick or [0, 1]
    *wins, timeouts, actions = np.mean([_play(sides, each, matchup.settings) for each in starters], axis=0).tolist()
    return Duel(tuple(wins), timeouts, actions)


def _play(sides, first, settings):
    """Push the whole distribution of states through the battle, one action at a time."""
    width, depth = settings.board.width, settings.board.depth
    gaps = Counter(max(abs(a - b), depth - 1) for a in range(width) for b in range(width))
    start = tuple((side.health, side.sneaks) for side in (sides[first], sides[1 - first]))
    states = {(gap, *start): ways / width**2 for gap, ways in gaps.items()}
    wins, actions = [0.0, 0.0], 0.0
    for turn in range(2 * settings.max_rounds):
        mover = (first + turn) % 2
        actions += sum(states.values())
        following = defaultdict(float)
        for state, chance in states.items():
            for (gap, own, (health, sneaks)), step in _outcomes(sides[mover], sides[1 - mover], *state):
                if health < 1:
                    wins[mover] += chance * step
                else:
                    following[gap, (health, sneaks), own] += chance * step
        states = {state: chance for state, chance in following.items() if chance > NEGLIGIBLE}
    return *wins, sum(states.values()), actions


@cache
def _outcomes(actor, enemy, gap, own, theirs):
    """The states that one action leads to, with their chances."""
    (health, sneaks), (enemy_health, enemy_sneaks) = own, theirs
    attack = next((attack for attack in actor.attacks if attack.reach >= gap), None)
    if attack is None:
        longest = max(attack.reach for attack in actor.attacks)
        return [((max(gap - actor.movement, longest), own, theirs), 1.0)]

    def beats(acting, opposing):
        mine, best = actor.roll("hit", health, acting), enemy.roll("dodge", enemy_health, *opposing)
        margins = np.subtract.outer(np.arange(len(mine)), np.arange(len(best)))
        return np.outer(mine, best)[margins >= (actor.settings.ties == "defender")].sum()

    hits = beats(attack.hit, [attack.dodge, "Confuse"])
    if sneaks:
        unseen = beats(sneaks[0], ["willpower", *NOTICES[sneaks[0]]])
        hits = unseen + (1 - unseen) * hits * (actor.settings.failed_sneak == "attack_normally")
    if attack.damage is None:
        losses = {enemy_health: 1.0}
    else:
        damage = actor.roll("damage", health, attack.damage + enemy.weakness(attack.tag))
        resist = enemy.roll("resist", enemy_health, attack.resist)
        lost = np.arange(len(damage))[:, None] // np.arange(len(resist)).clip(min=1)
        losses = dict(enumerate(np.bincount(lost.clip(max=enemy_health).ravel(), np.outer(damage, resist).ravel())))
    results = [(0, 1 - hits), *((lost, hits * chance) for lost, chance in losses.items())]
    return [((gap, (health, sneaks[1:]), (enemy_health - lost, enemy_sneaks)), chance) for lost, chance in results]


class _Attack(NamedTuple):
    reach: int
    hit: object  # the name of a pool, or a pool
    dodge: str
    damage: object  # None: a knock-out
    resist: str
    tag: str | None


class _Duellist:
    """One figure under both leaders' skills. A pool is an array of dice and pips."""

    def __init__(self, team, enemy, settings):
        (self.figure,), self.settings = team.figures, settings
        self.leads = team.leadership and team.leadership.skill
        self.changes = defaultdict(lambda: _pool(None))
        for leadership, side in ((team.leadership, "team"), (enemy.leadership, "enemies")):
            for modifier in leadership.modifiers if leadership else ():
                self.changes[modifier.stat] += _pool(modifier.change) * (modifier.side == side)
        self.health = max(1, self.figure.health + int(self.changes["health"][1]))
        self.movement = max(0, self.figure.movement + int(self.changes["movement"][1]))
        printed = {name: getattr(self.figure, name) for name in ("dexterity", "strength", "armor", "willpower")}
        printed |= {skill.kind: skill.rank for skill in self.figure.skills}
        self.pools = {name: _pool(rank) + self.changes[name] for name, rank in printed.items()}
        if self.leads == "Subterfuge":
            self.pools["Sneak"] = self.pools.get("Sneak", _pool(None)) + np.array([1, 0])
        self.sneaks = tuple(kind for kind in NOTICES if kind in self.pools)
        skills = sorted((skill for skill in self.figure.skills if skill.kind in RANGES), key=self._preference)
        self.attacks = [self._attack(skill) for skill in skills]
        stronger = sum(skill.kind == "KO" or _mean(self._printed(skill)) >= _mean(self._printed()) for skill in skills)
        self.attacks.insert(stronger, _Attack(0, "dexterity", "dexterity", self.pools["strength"], "armor", None))

    def _printed(self, skill=None):
        return _pool(skill.rank if skill and skill.rank is not None else self.figure.strength)

    def _preference(self, skill):
        pool = self._printed(skill)
        return skill.kind != "KO", -_mean(pool), list(RANGES).index(skill.kind), -pool[0], skill.phrase

    def _attack(self, skill):
        reach = next(
            each for each in (skill.range, RANGES[skill.kind], self.settings.default_range) if each is not None
        )
        rank = (self.pools["strength"] if skill.rank is None else _pool(skill.rank)) + self.changes[skill.kind]
        if skill.kind == "KO":
            return _Attack(reach, rank, skill.vs or "dexterity", None, "armor", None)
        if skill.kind == "Mental Blast":
            return _Attack(reach, "willpower", "dexterity", rank, "willpower", skill.tag)
        return _Attack(reach, "dexterity", "dexterity", rank, "armor", skill.tag)

    def weakness(self, tag):
        return sum((_pool(weakness.extra) for weakness in self.figure.weaknesses if weakness.tag == tag), _pool(None))

    def roll(self, role, health, *choices):
        """The chance of each total of the best of these pools, leaving out skills that it lacks."""
        pools = [self.pools.get(choice) if isinstance(choice, str) else choice for choice in choices]
        wounded = health == 1 and role in WOUNDED_ROLLS[self.settings.wounds]
        penalty = np.array([1, 0] if self.settings.wound_penalty == "die" else [0, 1]) * wounded
        hurt = [(pool - penalty).tolist() for pool in pools if pool is not None]
        floored = [(max(dice, self.settings.min_dice), pips) for dice, pips in hurt]
        return _totals(*max(floored, key=lambda pool: (_mean(pool), pool[0])))


def _pool(printed):
    return np.array([printed.dice, printed.pips] if printed else [0, 0])


def _mean(pool):
    return 3.5 * pool[0] + pool[1]


@cache
def _totals(dice, pips):
    ways = Counter({pips: 1})
    for _ in range(dice):
        ways = sum((Counter({total + face: n for total, n in ways.items()}) for face in range(1, 7)), Counter())
    return np.bincount([max(total, 0) for total in ways], [n / 6**dice for n in ways.values()])
