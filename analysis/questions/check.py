"""What do these rosters say, as understood? And which come with the package?"""

from ..games import kit_for
from ..games.kit import Described
from ..inputs.errors import InputError
from ..inputs.leaders import Leaders, assign_leaders
from ..inputs.rosters import bundled_paths
from ..loading import bundled_names, load_teams, named_apart
from ..matchups import Edits, RosterLike, rosters_hash
from ..views.document import Section, Table
from .described import DescribedResult


def check(*rosters: RosterLike, leader: Leaders = None, edit: Edits = None) -> DescribedResult:
    """Show the rosters as they were understood, or raise `InputError` with the faults of all of them.

    They may be of different games, and need name no leader.
    """
    teams = load_teams(rosters, edit)
    if not teams:
        raise InputError("name at least one roster to check.")
    leaders = assign_leaders(leader, named_apart(teams))
    described = []
    for team, chosen in zip(teams, leaders, strict=True):
        kit = kit_for(team.game)
        described.append(kit.describe(kit.ready(team, chosen) if chosen else team))
    data = [each.data for each in described]
    rows = [row for each in described for row in each.rows]
    sections = [section for each in described for section in each.sections]
    record = {"rosters_hash": rosters_hash(data)}
    return DescribedResult("The rosters as understood", Described({"teams": data}, rows, sections), record=record)


def bundled(game: str | None = None) -> DescribedResult:
    """List the rosters that come with warbalance. Each can be used by name wherever a roster is taken."""
    names = bundled_names(game)
    paths = [bundled_paths()[name] for name in names]
    rows = [
        {"roster": name, "game": team.game, "team": team.name, "figures": len(team.figures), "file": str(path)}
        for name, path, team in zip(names, paths, load_teams(paths), strict=True)
    ]
    table = Table(["Roster", "Game", "Team", "Figures"], [list(map(str, row.values()))[:-1] for row in rows])
    advice = f"Use one by its name, or copy its file from {min(path.parent for path in bundled_paths().values())}."
    return DescribedResult("Bundled rosters", Described({"rosters": rows}, rows, [Section("", parts=[table, advice])]))
