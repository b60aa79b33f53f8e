"""The options that questions share are declared here, and so are the length of a run and its record."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import wraps
from inspect import signature
from numbers import Real
from typing import Any, ParamSpec, TypedDict, TypeVar, get_args

from simcore.contract import AnyMatchup, RulesError

from ..games.adapter import GameAdapter
from ..inputs.errors import Faults, InputError
from ..inputs.values import parse_int, quoted
from ..loading.edits import Edits
from ..loading.leaders import Leaders
from ..loading.matchup import Setup, prepare
from ..loading.scenario import ScenarioLike
from ..loading.tactics import Tactics
from ..loading.teams import RosterLike
from ..views.document import Document, Lines, Section
from ..views.formatting import and_list, as_set, counted
from ..workers.runner import BattleRunner
from .caveats import with_caveats
from .outcomes import Outcomes

DEFAULT_SEED = 1
DEFAULT_BAND = 5.0
MATCH_POINTS, EFFECT_POINTS, CELL_POINTS = 0.5, 1.0, 1.5  # default precisions; a confirmed figure has a match's
MOST_BATTLES = 10**9
ABOUT_RANGES = "Ranges are 95% intervals: they cover the dice, not the tactic."

P = ParamSpec("P")
Answer = TypeVar("Answer")


class PlayOptions(TypedDict, total=False):
    """Every question that plays battles takes these keywords. Each has its default in `Request`."""

    seed: int
    workers: int | None
    tactic: Tactics
    settings: Mapping[str, Any] | None
    scenario: ScenarioLike
    edit: Edits


class ReplayOptions(PlayOptions, total=False):
    leader: Leaders


class CostsOptions(PlayOptions, total=False):
    battles: int | None
    precision: float | None


class DraftOptions(CostsOptions, total=False):
    band: float


class SensitivityOptions(CostsOptions, ReplayOptions):
    pass


class MatchOptions(DraftOptions, ReplayOptions):
    pass


@dataclass(frozen=True)
class Request:
    """A request is a question as the user asked it. Its numbers are checked at once, and the rest by `load`."""

    question: str
    rosters: Sequence[RosterLike]
    _: KW_ONLY
    battles: int | None = None
    precision: float | None = None
    seed: int = DEFAULT_SEED
    workers: int | None = None
    tactic: Tactics = None
    settings: Mapping[str, Any] | None = None
    scenario: ScenarioLike = None
    leader: Leaders = None
    edit: Edits = None
    band: float = DEFAULT_BAND

    def __post_init__(self) -> None:
        faults = Faults()
        for name, (read, low, high) in _LIMITS.items():
            if getattr(self, name) is not None or name in ("seed", "band"):
                with faults.at(name):
                    object.__setattr__(self, name, read(getattr(self, name), low, high))
        if self.battles is not None and self.precision is not None:
            faults.add("battles and precision both fix the length of the run. Give only one.")
        faults.raise_any()

    def load(self, *, need_leaders: bool = True, together: bool = True) -> Setup:
        return prepare(
            self.rosters,
            tactic=self.tactic,
            settings=self.settings,
            scenario=self.scenario,
            leader=self.leader,
            edit=self.edit,
            need_leaders=need_leaders,
            together=together,
        )


def with_options(question: Callable[P, Answer]) -> Callable[P, Answer]:
    """Show a question's `**options: Unpack[...]` as keywords with their defaults, and refuse any other keyword."""
    written = signature(question)
    *own, options = written.parameters.values()
    (group,) = get_args(options.annotation)
    shared = [each for each in signature(Request).parameters.values() if each.name in group.__annotations__]
    keywords = {each.name for each in (*own, *shared) if each.kind is each.KEYWORD_ONLY}

    @wraps(question)
    def ask(*rosters: P.args, **given: P.kwargs) -> Answer:
        if unknown := given.keys() - keywords:
            raise TypeError(f"{question.__name__}() got an unexpected keyword argument {min(unknown)!r}")
        return question(*rosters, **given)

    vars(ask)["__signature__"] = written.replace(parameters=[*own, *shared])
    return ask


@dataclass(frozen=True)
class PreparedRun:
    """A request whose files have been loaded knows how many battles to play, and what its result must record."""

    options: Request
    setup: Setup
    points: float  # the default precision of the question's main figures
    flags: Mapping[str, object] = field(default_factory=dict)  # the question's own, for the command that repeats it

    @property
    def adapter(self) -> GameAdapter:
        return self.setup.adapter

    @property
    def matchup(self) -> AnyMatchup:
        return self.setup.matchup

    @property
    def names(self) -> list[str]:
        return [team.name for team in self.matchup.teams]

    @property
    def title(self) -> str:
        return " v ".join(self.names)

    @property
    def band(self) -> float:
        return self.options.band

    @property
    def runner(self) -> BattleRunner:
        return BattleRunner(self.adapter.game, self.options.seed, self.options.workers)

    @property
    def play(self) -> str:
        """Name the tactics for a sentence, since an interval covers the dice and not the tactic."""
        return f"under {' v '.join(dict.fromkeys(self.matchup.tactics))} play"

    def battles(self, points: float, spread: float = 1.0, matchups: int = 1) -> int:
        """Return how many battles of each matchup to play, for a figure whose default precision is `points`.

        A margin is `spread` over the root of the battles; 1 is a rate's at its widest. A precision given by the user
        scales all of a question's figures together.
        """
        margin = points * (self.options.precision or self.points) / self.points
        return self.options.battles or math.ceil(round((100 * spread / margin) ** 2 / matchups, 6))

    def can_play(self, matchup: AnyMatchup) -> bool:
        try:
            self.adapter.game.check(matchup)
        except RulesError:
            return False
        return all(team.figures for team in matchup.teams)

    def sentence(self, outcomes: Outcomes) -> str:
        return outcomes.sentence(self.names, self.band, self.play)

    def record(self) -> dict[str, Any]:
        return {"band": self.band / 100, **self.setup.record(self.options.seed)}

    def document(self, title: str, sections: Sequence[Section], battles: str, **last_flags: object) -> Document:
        """Add to a result's sections the caveats, the method and all that it takes to repeat the run."""
        options = self.options
        record = self.record()
        tactics, scenario = self.matchup.tactics, self.setup.scenario
        sides = [f"{tactic} for {name}" for name, tactic in zip(self.names, tactics, strict=True)]
        tactic = and_list(sides) if len(set(tactics)) > 1 else tactics[0]
        played_on = f"scenario: {scenario.form.name}; " if scenario else ""
        method = f"{battles}; tactic: {tactic}; {played_on}seed {options.seed}. {ABOUT_RANGES}"
        flags = {"battles": options.battles, "precision": options.precision, **self._band_flag(), "seed": options.seed}
        notes = [
            f"warbalance {record['version']}, {self.adapter.title}, "
            f"{counted(len(self.names), 'roster')} with hash {record['rosters_hash']}.",
            f"Settings: {as_set(record['settings'])}.",
            *(["Scenario: {name}, with hash {hash}.".format(**record["scenario"])] if scenario else []),
        ]
        command = self.setup.command(options.question, **self.flags, **flags, **last_flags)
        return Document(title, with_caveats(sections, record), method, command, notes, self.setup.changes)

    def how_to_play(self, what: str, question: str, arguments: Sequence[object], settings: Any) -> list[str | Lines]:
        """Say how to play the files that this run wrote as it played them. Its edits and leaders are in the files."""
        matchup = replace(self.matchup, settings=settings)
        words = list(map(str, arguments))
        written = replace(self.setup, matchup=matchup, roster_words=words, edits=(), leaders=(), listed_last=())
        if command := written.command(question, **self._band_flag()):
            return [f"To play {what} as reported:", Lines([command])]
        return [f"To play {what} as reported, give {question} the same tactic, settings and scenario."]

    def _band_flag(self) -> dict[str, float]:
        return {} if self.band == DEFAULT_BAND else {"band": self.band}


def _points(value: object, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{quoted(value)} cannot be used. Give a number of percentage points from {low} to {high:g}.")
    return float(value)


_LIMITS: dict[str, tuple[Callable[..., float], float, float]] = {
    "battles": (parse_int, 1, MOST_BATTLES),
    "seed": (parse_int, 0, 2**64 - 1),
    "workers": (parse_int, 1, 256),
    "precision": (_points, 0.01, 50),
    "band": (_points, 0.01, 50),
}
