"""What happened in one battle of a run?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from simcore.records import DRAW, Records

from ...games.adapter import Description
from ...inputs.errors import Faults
from ...inputs.values import one_of, parse_int
from ...loading.leaders import Leaders
from ...loading.matchup import Edits, RosterLike, ScenarioLike, Tactics, prepare
from ...simulation.caveats import unsimulated
from ...simulation.exact_result import ExactResult
from ...simulation.request import DEFAULT_BAND, DEFAULT_SEED, MOST_BATTLES, Request
from ...views.charts.palettes import COLOURS
from ...views.document import Chart, Section
from ...views.formatting import counted
from ...views.replay_frames import ReplayFrames
from ...workers.runner import BattleRunner
from .picks import MOST_SEARCHED, PICKS, SEARCHED, Picked, survey

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKERS = "os^Dv<>P"


@dataclass(frozen=True, repr=False)
class ReplayResult(ExactResult):
    """Its report, and its output in a notebook, are a player on which to watch the battle."""

    film: ReplayFrames | None = field(kw_only=True)

    @property
    def battle(self) -> int:
        """Its number in the run, which `pick` may have found."""
        return int(self.described.data["battle"])

    @property
    def winner(self) -> str | None:
        """The winning team's name, or None after a draw or a time-out."""
        name: str | None = self.described.data["winner"]
        return name

    @property
    def events(self) -> list[dict[str, Any]]:
        return list(self.described.data["events"])

    def _page(self) -> str:
        from ...views.replay_player import replay_page

        return replay_page(self.document(), self.film) if self.film else super()._page()

    def _repr_html_(self) -> str:
        from ...views.replay_player import notebook_replay

        return notebook_replay(self.document(), self.film) if self.film else super()._repr_html_()


def replay(
    *rosters: RosterLike,
    battle: int | None = None,
    pick: str | None = None,
    battles: int | None = None,
    seed: int = DEFAULT_SEED,
    workers: int | None = None,
    tactic: Tactics = None,
    settings: Mapping[str, Any] | None = None,
    scenario: ScenarioLike = None,
    leader: Leaders = None,
    edit: Edits = None,
) -> ReplayResult:
    """Tell one battle roll by roll: number `battle`, from 0, of the run that `match` plays with the same options.

    Or `pick` the "typical" or "closest" one, or an "upset", from the run's first `battles` (2,000 by default).
    """
    options = Request(battles=None, precision=None, seed=seed, workers=workers, band=DEFAULT_BAND)
    battle, pick, battles = _which(battle, pick, battles)
    setup = prepare(rosters, tactic=tactic, settings=settings, scenario=scenario, leader=leader, edit=edit)
    runner, names = (
        BattleRunner(setup.adapter.game, options.seed, options.workers),
        [team.name for team in setup.matchup.teams],
    )
    picked = PICKS[pick](survey(runner, setup.matchup, battles), names) if pick else Picked(battle, "")
    records, (events,) = runner.transcripts(setup.matchup, [picked.battle])
    ending, story = _ending(records, names), setup.adapter.narrate(setup.matchup, events)
    answer = f"{_in_words(ending)} {picked.why}".rstrip()
    summary = Section("", answer, [_health_chart(names, events, records)])
    data = {"battle": picked.battle, "pick": pick, "summary": answer, **ending, **story.data}
    words = [event["text"] for event in story.data["events"]]
    frames = setup.adapter.frame_builder(setup.matchup)
    return ReplayResult(
        f"Battle {picked.battle}: {' v '.join(names)}",
        Description(
            data, story.rows, [summary, *([setup.scenario.section()] if setup.scenario else []), *story.sections]
        ),
        f"Battle {picked.battle} of seed {options.seed}; tactic: {' v '.join(dict.fromkeys(setup.matchup.tactics))}.",
        setup.command("replay", battle=picked.battle, seed=options.seed),
        setup.record(options.seed) | unsimulated(setup.matchup.teams),
        setup.changes,
        film=frames.film(events, words, _in_words(ending)) if frames else None,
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
