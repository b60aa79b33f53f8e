"""What does an edit change, against one opponent or many? Or a setting, a tactic or a stat, in one matchup?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Unpack

from simcore.random_keys import key_of

from ...inputs.errors import InputError
from ...loading.edits import Edits, edit_phrases, edited
from ...loading.matchup import Setup, roster_words
from ...loading.tactics import Tactics, tactics_in
from ...loading.teams import RosterLike, arguments_in, expand, load_roster, load_team, sides_of, unread_in
from ...simulation.outcomes import Outcomes
from ...simulation.reporting import effect_mark, effects_chart
from ...simulation.request import EFFECT_POINTS, MatchOptions, PreparedRun, Request, with_options
from ...simulation.simulator import PairedDifference, Simulator, VariantPair, paired_spread
from ...stats.intervals import Estimate, columns
from ...views.document import Document, Section, Table
from ...views.formatting import counted, percent, points
from ...views.result import Result, Rows
from .roster_diff import differences, on_dice_of
from .sweep import SweepResult, Variation, sweep

_USAGE = (
    "compare takes BEFORE AFTER --against OPPONENT, or BEFORE --edit CHANGE --against OPPONENT, "
    "or a matchup and --vary KEY=VALUES."
)


class OpponentEffect(NamedTuple):
    opponent: str
    before: Outcomes
    after: Outcomes
    change: PairedDifference


@with_options
def compare(
    *rosters: RosterLike,
    against: RosterLike | Sequence[RosterLike] = (),
    vary: str | Mapping[str, Any] | None = None,
    **options: Unpack[MatchOptions],
) -> "CompareResult | SweepResult":
    """Play two versions of something on the same dice, and measure the difference.

    `compare(old, new, against=rivals)` judges an edit, as does `compare(old, edit="Ox.armor=4D", against=rivals)`.
    `compare(a, b, vary="Ox.strength=3D..8D")` plays one matchup at each value of a setting, `tactic` or a stat.
    `precision` is the margin on each effect, in points (1 by default).
    """
    request = Request("compare", rosters, **options)
    given = arguments_in(list(rosters))
    opponents = [] if against == () else arguments_in([against])
    if vary is not None:
        return sweep(Variation.read(vary), replace(request, rosters=[*given, *opponents]))
    edit = request.edit
    if edit and len(given) == (1 if opponents else 2):
        given.insert(0, given[0])
    if len(given) < 2 or len(expand(given[:2])) != 2 or not (opponents := [*given[2:], *opponents]):
        raise InputError(_USAGE)

    before, after = given[:2]
    changed = _edited(after, edit) if edit else after
    shared = replace(request, edit=None, tactic=_for_each_opponent(request.tactic, len(sides_of(opponents))))
    old, new = (replace(shared, rosters=[own, *opponents]).load(together=False) for own in (before, changed))
    setup = _both(old, new, [before, after, *opponents], edit)
    comparisons = _comparisons(setup)
    baselines = (replace(each.baseline, settings=setup.matchup.settings) for each in comparisons)
    run = PreparedRun(request, setup.on_terms_of(baselines), EFFECT_POINTS)
    simulator = Simulator(run.runner)
    notes = run.setup.other_terms(each.variant for each in comparisons)
    pairs = run.battles(EFFECT_POINTS, paired_spread(len(comparisons)))
    effects = []
    for (baseline, variant, _), change in zip(comparisons, simulator.changes(comparisons, pairs), strict=True):
        was, now = simulator.outcomes([baseline, variant], pairs)
        effects.append(OpponentEffect(baseline.teams[1].name, was, now, change))
    return CompareResult(run, differences(old.adapter, *run.matchup.teams[:2]), effects, notes)


def _edited(roster: RosterLike, edit: Edits) -> RosterLike:
    team = load_team(roster).name
    try:
        return edited([load_roster(roster)], [team], edit)[0]
    except InputError as error:
        raise InputError(*error.faults, f"compare edits only the roster that is given first: {team}.") from None


def _for_each_opponent(tactic: Tactics, opponents: int) -> Tactics:
    """Give the second of two tactics to every opponent."""
    given = tactics_in(tactic)
    return [given[0], *[given[1]] * opponents] if len(given) == 2 else given


def _both(old: Setup, new: Setup, rosters: Sequence[RosterLike], edit: Edits) -> Setup:
    """Return one setup of the team before, the team after, and the opponents."""
    before, *opponents = old.matchup.teams
    tactics = old.matchup.tactics
    teams = (before, on_dice_of(before, new.matchup.teams[0]), *opponents)
    return replace(
        old,
        matchup=replace(old.matchup, teams=teams, tactics=(tactics[0], *tactics)),
        roster_words=roster_words(rosters),
        edits=tuple(edit_phrases(edit)),
        unread=unread_in(rosters),
        listed_last=("edit",),
    )


def _comparisons(setup: Setup) -> list[VariantPair]:
    before, after, *opponents = setup.matchup.teams
    own, _, *theirs = setup.matchup.tactics
    comparisons = []
    for opponent, tactic in zip(opponents, theirs, strict=True):
        meeting = replace(setup.matchup, tactics=(own, tactic), stream=key_of("compare", opponent.key))
        pair = [replace(meeting, teams=(team, opponent)) for team in (before, after)]
        baseline, variant = setup.adapter.on_equal_terms(pair, pair[0])
        comparisons.append(VariantPair(baseline, variant, 0))
    return comparisons


@dataclass(frozen=True, repr=False)
class CompareResult(Result):
    """This is the answer of `compare` for two versions of a team.

    Attributes:
        effect: This estimates the change in score, averaged over the opponents.
        changes: Each difference between the two rosters has its figure, field, and old and new values.
        table: The DataFrame has a row for each opponent.
    """

    _run: PreparedRun
    changes: list[dict[str, Any]]
    _opponents: list[OpponentEffect]
    _notes: list[str]

    @property
    def effect(self) -> Estimate:
        return sum((each.change for each in self._opponents), PairedDifference()).effect()

    def rows(self) -> Rows:
        band = self._run.band
        return [
            {"opponent": each.opponent}
            | columns("effect", self._effect(each), "")
            | columns("before", each.before.score)
            | columns("after", each.after.score)
            | {"verdict_before": str(each.before.verdict(band)), "verdict_after": str(each.after.verdict(band))}
            | columns("activity", each.change.activity)
            | {"battles": each.before.battles}
            for each in self._opponents
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "summary": self._summary(),
            "team": self._run.names[0],
            "changes": self.changes,
            **columns("effect", self.effect, ""),
            "effects": self.rows(),
            **self._run.record(),
        }

    def document(self) -> Document:
        run, band = self._run, self._run.band
        marks = [effect_mark(each.opponent, self._effect(each)) for each in self._opponents]
        chart = effects_chart("What the edit does against each opponent.", marks)
        rows = [
            [
                each.opponent,
                *(percent(outcomes.score) for outcomes in (each.before, each.after)),
                points(self._effect(each)),
                " to ".join(dict.fromkeys(outcomes.verdict(band) for outcomes in (each.before, each.after))),
            ]
            for each in self._opponents
        ]
        table = Table(["Opponent", "Before", "After", "Effect (points)", "Verdict"], rows, "The effects hold jointly.")
        edits = Table(["Figure", "Field", "Before", "After"], [list(row.values()) for row in self.changes])
        changed = Section("What changed?", parts=[edits if self.changes else "No figure differs."])
        sections = [Section("What does the edit do?", self._summary(), [chart, table, *self._notes]), changed]
        battles = f"{counted(self._opponents[0].before.battles, 'pair')} of battles an opponent"
        return run.document(f"{run.names[0]}, before and after", sections, battles)

    def _effect(self, meeting: OpponentEffect) -> Estimate:
        return meeting.change.effect(len(self._opponents))

    def _summary(self) -> str:
        run, effects, effect = self._run, self._opponents, self.effect
        if not any(each.change.altered for each in effects):
            return f"Nothing: every battle went just as before {run.play}, so the effect is exactly 0."
        whom = effects[0].opponent if len(effects) == 1 else f"{len(effects)} opponents, on average"
        moves = "changes by" if effect.excludes(0) else "shows no clear change, at"
        return f"Against {whom}, the score of {run.names[0]} {moves} {points(effect, unit='points')} {run.play}."
