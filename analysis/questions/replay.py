"""What happened in one battle of a run?"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from simcore.records import DRAW, Records

from ..games.kit import Described
from ..inputs.errors import Faults
from ..inputs.leaders import Leaders
from ..inputs.values import whole
from ..matchups import RosterLike, Tactics, prepare
from ..trials import Trials
from ..views.charts import COLOURS
from ..views.document import Chart, Section
from ..views.numbers import counted
from .described import DescribedResult
from .runs import DEFAULT_SEED, LARGEST_SEED, MOST_BATTLES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKERS = "os^Dv<>P"


class ReplayResult(DescribedResult):
    @property
    def winner(self) -> str | None:
        """The winning team's name, or None after a draw or a time-out."""
        name: str | None = self.described.data["winner"]
        return name

    @property
    def events(self) -> list[dict[str, Any]]:
        return list(self.described.data["events"])


def replay(
    *rosters: RosterLike,
    battle: int = 0,
    seed: int = DEFAULT_SEED,
    tactic: Tactics = None,
    settings: Mapping[str, Any] | None = None,
    leader: Leaders = None,
) -> ReplayResult:
    """Tell one battle roll by roll: number `battle`, from 0, of the run that `match` plays with the same options."""
    faults = Faults()
    with faults.at("battle"):
        battle = whole(battle, 0, MOST_BATTLES - 1)
    with faults.at("seed"):
        seed = whole(seed, 0, LARGEST_SEED)
    faults.raise_any()
    setup = prepare(rosters, tactic=tactic, settings=settings, leader=leader)
    records, (events,) = Trials(setup.kit.game, seed).transcripts(setup.matchup, [battle])
    names = [team.name for team in setup.matchup.teams]
    ending, story = _ending(records, names), setup.kit.narrate(setup.matchup, events)
    summary = Section("", _in_words(ending), [_health_chart(names, events, records)])
    return ReplayResult(
        f"Battle {battle}: {' v '.join(names)}",
        Described({"battle": battle, **ending, **story.data}, story.rows, [summary, *story.sections]),
        f"Battle {battle} of seed {seed}; tactic: {' v '.join(dict.fromkeys(setup.matchup.tactics))}.",
        setup.command("replay", battle=battle, seed=seed),
        setup.record(seed),
    )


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
