"""A designer allows `balance` to make only some edits."""

from collections.abc import Sequence

from ...inputs.errors import Faults, InputError
from ...inputs.values import hint, normalized, one_of, quoted
from ...simulation.editable_team import COUNT, LEADER, EditableTeam, StatEdit


def allowed_steps(
    editables: Sequence[EditableTeam], locks: Sequence[str], only: str | int | None, printed: bool
) -> list[StatEdit]:
    """List the allowed edits, in an order that depends on neither names nor rows, since it settles ties."""
    steps = [step for team, editable in enumerate(editables) for step in editable.possible_edits(team)]
    faults = Faults()
    with faults.at("only"):
        if only is not None:
            team = _team_meant(only, editables)
            steps = [step for step in steps if step.team == team]
    for lock in locks:
        with faults.at("lock"):
            locked = stats_meant(lock, editables)
            steps = [step for step in steps if step[:3] not in locked]
    faults.raise_any()
    steps = [step for step in steps if not printed or step.stat in (COUNT, LEADER)]
    return sorted(steps, key=lambda step: (editables[step.team].entries[step.entry].figures[0].key, step))


def _team_meant(written: str | int, editables: Sequence[EditableTeam]) -> int:
    """Find a team by its name, its place from 1, or its file."""
    teams = {editable.team.name: team for team, editable in enumerate(editables)}
    for team, editable in enumerate(editables):
        path = editable.roster.path
        for spelling in (team + 1, *((path.stem, path.name, path) if path else ())):
            teams.setdefault(str(spelling), team)
    return one_of(written, teams, "team")


def stats_meant(lock: str, editables: Sequence[EditableTeam]) -> set[tuple[int, int, str]]:
    """Return the teams, entries and stats named by `TEAM`, or by `[TEAM.]` and `FIGURE`, `STAT` or `FIGURE.STAT`."""
    stats = [*(stat.name for stat in editables[0].editor.stats), COUNT, LEADER]
    short = {word: stat for word, stat in editables[0].adapter.figure_form.other_spellings.items() if stat in stats}
    locked = set()
    for team, editable in enumerate(editables):
        for number, entry in enumerate(editable.entries):
            for word, stat in ({stat: stat for stat in stats} | short).items():
                names = dict.fromkeys([entry.name, str(entry.keys["name"]), *(each.name for each in entry.figures)])
                own = [word, *names, *(f"{name}.{word}" for name in names)]
                spellings = [*own, editable.team.name, *(f"{editable.team.name}.{each}" for each in own)]
                if normalized(lock) in map(normalized, spellings):
                    locked.add((team, number, str(stat)))
    if not locked:
        figures = [entry.name for editable in editables for entry in editable.entries]
        choices = [f"{name}.{stat}" for name in figures for stat in stats] if "." in str(lock) else [*stats, *figures]
        raise InputError(f"{quoted(lock)} is no figure, stat or FIGURE.STAT of these teams. {hint(lock, choices)}")
    return locked
