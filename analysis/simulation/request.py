"""What every simulated question shares: its checked options, how many battles they buy, and its record."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from simcore.contract import AnyMatchup, RulesError

from ..inputs.errors import Faults, InputError
from ..inputs.values import parse_int, quoted
from ..loading.matchup import Setup
from ..views.document import Document, Section
from ..views.formatting import and_list, as_set, counted
from ..workers.runner import BattleRunner
from .caveats import unsimulated, with_caveats

DEFAULT_SEED, DEFAULT_BAND = 1, 5.0
MATCH_POINTS, EFFECT_POINTS, CELL_POINTS = 0.5, 1.0, 1.5  # default precisions; a confirmed figure has a match's
MOST_BATTLES, MOST_WORKERS, LARGEST_SEED = 10**9, 256, 2**64 - 1
PRECISIONS = BANDS = (0.01, 50.0)


@dataclass(frozen=True, kw_only=True)
class Request:
    battles: int | None
    precision: float | None
    seed: int
    workers: int | None
    band: float

    def __post_init__(self) -> None:
        faults = Faults()
        for name, limits in {
            "battles": (1, MOST_BATTLES),
            "seed": (0, LARGEST_SEED),
            "workers": (1, MOST_WORKERS),
        }.items():
            if name == "seed" or getattr(self, name) is not None:
                with faults.at(name):
                    object.__setattr__(self, name, parse_int(getattr(self, name), *limits))
        for name, span in {"precision": PRECISIONS, "band": BANDS}.items():
            if name == "band" or self.precision is not None:
                with faults.at(name):
                    object.__setattr__(self, name, _points(getattr(self, name), *span))
        if self.battles is not None and self.precision is not None:
            faults.add("battles and precision both fix the length of the run. Give only one.")
        faults.raise_any()


@dataclass(frozen=True)
class PreparedRun:
    question: str
    setup: Setup
    options: Request
    points: float  # the default precision of the question's main figures

    @property
    def matchup(self) -> AnyMatchup:
        return self.setup.matchup

    @property
    def names(self) -> list[str]:
        return [team.name for team in self.matchup.teams]

    @property
    def runner(self) -> BattleRunner:
        return BattleRunner(self.setup.adapter.game, self.options.seed, self.options.workers)

    @property
    def play(self) -> str:
        """An interval covers the dice and not the tactic, so sentences name it."""
        return f"under {' v '.join(dict.fromkeys(self.matchup.tactics))} play"

    def battles(self, points: float, spread: float = 1.0, matchups: int = 1) -> int:
        """How many of each matchup, for a figure whose default precision is `points`.

        A margin is `spread` over the root of the battles; 1 is a rate's at its widest. A precision given by the user
        scales all of a question's figures together.
        """
        margin = points * (self.options.precision or self.points) / self.points
        return self.options.battles or math.ceil(round((100 * spread / margin) ** 2 / matchups, 6))

    def record(self) -> dict[str, Any]:
        return {
            "band": self.options.band / 100,
            **self.setup.record(self.options.seed),
            **unsimulated(self.matchup.teams),
        }

    def document(self, title: str, sections: Sequence[Section], battles: str) -> Document:
        options, record = self.options, self.record()
        tactics, scenario = self.matchup.tactics, self.setup.scenario
        sides = [f"{tactic} for {name}" for name, tactic in zip(self.names, tactics, strict=True)]
        method = (
            f"{battles}; tactic: {and_list(sides) if len(set(tactics)) > 1 else tactics[0]}; "
            f"{f'scenario: {scenario.stage.name}; ' if scenario else ''}seed {options.seed}. "
            "Ranges are 95% intervals: they cover the dice, not the tactic."
        )
        band = None if options.band == DEFAULT_BAND else options.band
        flags = {"battles": options.battles, "precision": options.precision, "band": band, "seed": options.seed}
        notes = [
            f"warbalance {record['version']}, {self.setup.adapter.title}, "
            f"{counted(len(self.names), 'roster')} with hash {record['rosters_hash']}.",
            f"Settings: {as_set(record['settings'])}.",
            *(["Scenario: {name}, with hash {hash}.".format(**record["scenario"])] if scenario else []),
        ]
        command = self.setup.command(self.question, **flags)
        return Document(title, with_caveats(sections, record), method, command, notes, self.setup.changes)


def _points(value: object, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{quoted(value)} cannot be used. Give a number of percentage points from {low} to {high:g}.")
    return float(value)


def playable(setup: Setup, matchup: AnyMatchup) -> bool:
    try:
        setup.adapter.game.check(matchup)
    except RulesError:
        return False
    return all(team.figures for team in matchup.teams)


def asked_with(setup: Setup, **flags: object) -> Setup:
    """With a question's own options in the command that repeats it. A list repeats its flag."""
    words: list[str] = []
    for name, given in flags.items():
        flag = f"--{name.replace('_', '-')}"
        for value in given if isinstance(given, list) else [given]:
            words += [flag] if value is True else [] if value is None or value is False else [flag, str(value)]
    return replace(setup, arguments=(*setup.arguments, *words)) if setup.arguments else setup
