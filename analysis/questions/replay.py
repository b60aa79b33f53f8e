"""What happened in one battle of a run, and which battle is worth watching?"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from simcore.arrays import Array, Mask
from simcore.records import DRAW, Records

from ..games.adapter import Description
from ..inputs.errors import Faults
from ..inputs.values import one_of, parse_int
from ..loading.teams import RosterLike
from ..simulation.closeness import course
from ..simulation.exact_result import ExactResult
from ..simulation.request import MATCH_POINTS, MOST_BATTLES, PreparedRun, ReplayOptions, Request, with_options
from ..simulation.simulator import tallied
from ..views.charts.palettes import COLOURS
from ..views.document import Chart, Section
from ..views.formatting import counted
from ..views.replay_frames import ReplayFrames

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SEARCHED, MOST_SEARCHED = 2_000, 1_000_000
_MARKERS = "os^Dv<>P"


class Picked(NamedTuple):
    battle: int
    why: str


class Survey(NamedTuple):
    """Each array has an entry for each battle that was searched."""

    winner: Array
    rounds: Array
    margin: Array  # between the two largest shares of starting health that were left
    lead_changes: Array


def survey(run: PreparedRun, battles: int) -> Survey:
    parts = []
    for records, tally in tallied(run, run.matchup, battles):
        left = np.sort(records.health / tally.starting_health, axis=0)
        parts.append((records.winner, records.rounds, left[-1] - left[-2], course(records, tally).lead_changes))
    return Survey(*map(np.concatenate, zip(*parts, strict=True)))


def typical(seen: Survey, names: list[str]) -> Picked:
    endings, counts = np.unique(seen.winner, return_counts=True)
    why = f"It is typical of {_searched(seen)}: the commonest result, at about its usual length and margin."
    return Picked(_most_ordinary(seen, seen.winner == endings[counts.argmax()]), why)


def closest(seen: Survey, names: list[str]) -> Picked:
    """A battle that nobody won is level for a duller reason, so those come last."""
    battle = int(np.lexsort((-seen.lead_changes, seen.margin, seen.winner < 0))[0])
    return Picked(battle, f"It is the closest of {_searched(seen)}, by the share of its health that each side kept.")


def upset(seen: Survey, names: list[str]) -> Picked:
    wins = np.bincount(seen.winner[seen.winner >= 0], minlength=len(names)).tolist()
    winners = [team for team, count in enumerate(wins) if count]
    if len(winners) < 2:
        return Picked(closest(seen, names).battle, f"There was no upset in {_searched(seen)}, so this is the closest.")
    underdog = min(winners, key=wins.__getitem__)
    why = f"It is an upset: {names[underdog]} won {wins[underdog]:,} of {_searched(seen)}, and this is a typical one."
    return Picked(_most_ordinary(seen, seen.winner == underdog), why)


PICKS: dict[str, Callable[[Survey, list[str]], Picked]] = {pick.__name__: pick for pick in (typical, closest, upset)}


def _most_ordinary(seen: Survey, among: Mask) -> int:
    """Return the battle that is nearest to the medians of those battles, in standard deviations."""
    measures = np.array([seen.rounds, seen.margin, seen.lead_changes])[:, among]
    offsets = (measures - np.median(measures, axis=1, keepdims=True)) / (measures.std(axis=1, keepdims=True) + 1e-9)
    return int(np.flatnonzero(among)[np.square(offsets).sum(axis=0).argmin()])


def _searched(seen: Survey) -> str:
    return counted(len(seen.winner), "battle")


@dataclass(frozen=True, repr=False)
class ReplayResult(ExactResult):
    """This is the answer of `replay`. Its report, and its output in a notebook, are a player that shows the battle.

    Attributes:
        battle: This is its number in the run, which `pick` may have found.
        winner: This is the winning team's name, or None after a draw or a time-out.
        events: Each event is a dict with its `kind`, `round` and `text`, and with figures and teams by name.
        table: The DataFrame has a row for each event.
    """

    film: ReplayFrames | None = field(kw_only=True)

    @property
    def battle(self) -> int:
        return int(self.described.data["battle"])

    @property
    def winner(self) -> str | None:
        name: str | None = self.described.data["winner"]
        return name

    @property
    def events(self) -> list[dict[str, Any]]:
        return list(self.described.data["events"])

    def _page(self) -> str:
        from ..views.html import replay_page

        return replay_page(self.document(), self.film) if self.film else super()._page()

    def _repr_html_(self) -> str:
        from ..views.html import notebook_replay

        return notebook_replay(self.document(), self.film) if self.film else super()._repr_html_()


@with_options
def replay(
    *rosters: RosterLike,
    battle: int | None = None,
    pick: str | None = None,
    battles: int | None = None,
    **options: Unpack[ReplayOptions],
) -> ReplayResult:
    """Tell one battle roll by roll: number `battle`, from 0, of the run that `match` plays with the same options.

    Or `pick` the "typical" or "closest" one, or an "upset", from the run's first `battles` (2,000 by default).
    """
    request = Request("replay", rosters, **options)
    battle, pick, battles = _which(battle, pick, battles)
    setup = request.load()
    run = PreparedRun(request, setup, MATCH_POINTS)
    picked = PICKS[pick](survey(run, battles), run.names) if pick else Picked(battle, "")
    records, (events,) = run.runner.transcripts(run.matchup, [picked.battle])
    ending = _ending(records, run.names)
    story = setup.adapter.narrate(run.matchup, events)
    answer = f"{_in_words(ending)} {picked.why}".rstrip()
    sections = [Section("", answer, [_health_chart(run.names, events, records)])]
    if setup.scenario:
        sections.append(setup.scenario.section())
    data = {"battle": picked.battle, "pick": pick, "summary": answer, **ending, **story.data}
    words = [event["text"] for event in story.data["events"]]
    builder = setup.adapter.frame_builder(run.matchup)
    return ReplayResult(
        f"Battle {picked.battle}: {run.title}",
        Description(data, story.rows, sections + story.sections),
        f"Battle {picked.battle} of seed {request.seed}; tactic: {' v '.join(dict.fromkeys(run.matchup.tactics))}.",
        setup.command("replay", battle=picked.battle, seed=request.seed),
        setup.record(request.seed),
        setup.changes,
        film=builder.build(events, words, _in_words(ending)) if builder else None,
    )


def _which(battle: int | None, pick: str | None, battles: int | None) -> tuple[int, str | None, int]:
    faults = Faults()
    if pick is not None and battle is not None:
        faults.add("battle and pick both choose the battle. Give only one.")
    if pick is None and battles is not None:
        faults.add("battles says how many to pick from. Give a pick too, or name one battle by its number with battle.")
    with faults.at("battle"):
        battle = parse_int(0 if battle is None else battle, 0, MOST_BATTLES - 1)
    with faults.at("battles"):
        battles = parse_int(SEARCHED if battles is None else battles, 1, MOST_SEARCHED)
    with faults.at():
        pick = None if pick is None else one_of(pick, {name: name for name in PICKS}, "pick")
    faults.raise_any()
    return battle or 0, pick, battles or SEARCHED


def _ending(records: Records, names: Sequence[str]) -> dict[str, Any]:
    winner = int(records.winner[0])
    return {
        "winner": names[winner] if winner >= 0 else None,
        "outcome": "win" if winner >= 0 else "draw" if winner == DRAW else "timeout",
        "rounds": int(records.rounds[0]),
        "actions": int(records.actions[0]),
    }


def _in_words(ending: Mapping[str, Any]) -> str:
    outcome = {"win": f"{ending['winner']} won", "draw": "It was a draw", "timeout": "Time ran out with no winner"}
    return f"{outcome[ending['outcome']]} in round {ending['rounds']}, after {counted(ending['actions'], 'action')}."


def _health_chart(names: Sequence[str], events: Sequence[Mapping[str, Any]], records: Records) -> Chart:
    health = {event["round"]: event["health"] for event in events if event["kind"] == "round"}
    health[int(records.rounds[0])] = records.health[:, 0].tolist()

    def draw(ax: "Axes") -> None:
        lines = [
            ax.plot(list(health), course, color=COLOURS[team], marker=_MARKERS[team], markersize=4)[0]
            for team, course in enumerate(zip(*health.values(), strict=True))
        ]
        ax.legend(lines, [name[:30] for name in names], loc="lower left")
        ax.set(xlabel="After round", ylabel="Health left", ylim=(0, None))
        ax.locator_params(integer=True)

    return Chart("Each team's health, round by round.", draw)
