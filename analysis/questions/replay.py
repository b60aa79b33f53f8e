"""What happened in one battle of a run, and which battle is worth watching?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from simcore.events import Event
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


class Survey:
    """A survey measures a run's first battles. Each way to pick one of them returns its number and the reason."""

    def __init__(self, run: PreparedRun, battles: int) -> None:
        parts = []
        for records, tally in tallied(run, run.matchup, battles):
            left = np.sort(records.health / tally.starting_health, axis=0)
            margin = left[-1] - left[-2]  # between the two largest shares of starting health
            parts.append((records.winner, records.rounds, margin, course(records, tally).lead_changes))
        self._winner, self._rounds, self._margin, self._lead_changes = map(np.concatenate, zip(*parts, strict=True))
        self._names = run.names
        self._searched = counted(battles, "battle")

    def typical(self) -> tuple[int, str]:
        endings, counts = np.unique(self._winner, return_counts=True)
        why = f"It is typical of {self._searched}: the commonest result, at about its usual length and margin."
        return self._most_ordinary(endings[counts.argmax()]), why

    def closest(self) -> tuple[int, str]:
        """A battle that nobody won is level for a duller reason, so those come last."""
        battle = int(np.lexsort((-self._lead_changes, self._margin, self._winner < 0))[0])
        return battle, f"It is the closest of {self._searched}, by the share of its health that each side kept."

    def upset(self) -> tuple[int, str]:
        winners, wins = np.unique(self._winner[self._winner >= 0], return_counts=True)
        if len(winners) < 2:
            return self.closest()[0], f"There was no upset in {self._searched}, so this is the closest."
        underdog = winners[wins.argmin()]
        record = f"{self._names[underdog]} won {wins.min():,} of {self._searched}"
        return self._most_ordinary(underdog), f"It is an upset: {record}, and this is a typical one."

    def _most_ordinary(self, ending: int) -> int:
        """Return the battle with this ending that is nearest to the medians of all such, in standard deviations."""
        among = self._winner == ending
        measures = np.array([self._rounds, self._margin, self._lead_changes])[:, among]
        offsets = (measures - np.median(measures, axis=1, keepdims=True)) / (measures.std(axis=1, keepdims=True) + 1e-9)
        return int(np.flatnonzero(among)[np.square(offsets).sum(axis=0).argmin()])


PICKS = {"typical": Survey.typical, "closest": Survey.closest, "upset": Survey.upset}


@dataclass(frozen=True, repr=False)
class ReplayResult(ExactResult):
    """This is the answer of `replay`. Its report, and its output in a notebook, are a player that shows the battle.

    Attributes:
        battle: This is its number in the run, which `pick` may have found.
        winner: This is the winning team's name, or None after a draw or a time-out.
        events: Each event is a dict with its `kind`, `round` and `text`, and with figures and teams by name.
        table: The DataFrame has a row for each event.
    """

    animation: ReplayFrames | None = field(kw_only=True)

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

        return replay_page(self.document(), self.animation) if self.animation else super()._page()

    def _repr_html_(self) -> str:
        from ..views.html import notebook_replay

        return notebook_replay(self.document(), self.animation) if self.animation else super()._repr_html_()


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
    battle, why = PICKS[pick](Survey(run, battles)) if pick else (battle, "")
    records, (events,) = run.runner.transcripts(run.matchup, [battle])
    ending = _ending(records, run.names)
    story = setup.adapter.narrate(run.matchup, events)
    answer = f"{_in_words(ending)} {why}".rstrip()
    sections = [Section("", answer, [_health_chart(run.names, events, records)])]
    if setup.scenario:
        sections.append(setup.scenario.section())
    data = {"battle": battle, "pick": pick, "summary": answer, **ending, **story.data}
    words = [event["text"] for event in story.data["events"]]
    builder = setup.adapter.frame_builder(run.matchup)
    return ReplayResult(
        f"Battle {battle}: {run.title}",
        Description(data, story.rows, sections + story.sections),
        f"Battle {battle} of seed {request.seed}; tactic: {' v '.join(dict.fromkeys(run.matchup.tactics))}.",
        setup.command("replay", battle=battle, seed=request.seed),
        setup.record(request.seed),
        setup.changes,
        animation=builder.build(events, words, _in_words(ending)) if builder else None,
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


def _health_chart(names: Sequence[str], events: Sequence[Event], records: Records) -> Chart:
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
