"""A `FigurePool` holds figures to make teams of, from a collection, a catalogue or rosters."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from simcore.contract import Team

from ..games import every_adapter
from ..inputs.errors import Faults, InputError
from ..inputs.values import LONGEST_NAME, hint, normalized, parse_int, quoted, value_of
from .catalogues import find_catalogue, open_catalogue, read_catalogue, uncounted
from .roster_reader import read_team, written_out
from .rosters import Roster
from .sides import Pick, counts_in

MOST_PICKED = 999


class FigurePool:
    """It holds any number of one game's figures. A figure's values are checked when a team that has it is read."""

    def __init__(self, rosters: Iterable[Roster]) -> None:
        rosters = list(rosters)
        if len({roster.adapter for roster in rosters}) != 1:
            raise InputError("a pool needs figures, all of one game.")
        self.adapter, self.source = rosters[0].adapter, rosters[0].source
        self.game = self.adapter.game.name
        namesakes: dict[str, dict[str, tuple[dict[str, Any], object]]] = {}
        for roster in (team for each in rosters for team in each.parts()):
            for figure in map(uncounted, written_out(roster)["figures"]):
                alike = namesakes.setdefault(normalized(figure["name"]), {})
                alike.setdefault(normalized(sorted(figure.items(), key=str)), (figure, value_of(roster, "name")))
        figures = (figure for alike in namesakes.values() for figure in _named_apart(list(alike.values())))
        self._figures = {normalized(figure["name"]): figure for figure in figures}

    @property
    def names(self) -> list[str]:
        return [str(figure["name"]) for figure in self._figures.values()]

    def __contains__(self, name: object) -> bool:
        return normalized(name) in self._figures

    def figure(self, name: str) -> dict[str, Any]:
        """Return a figure's keys and values, in full."""
        if name not in self:
            if namesakes := [each for each in self.names if normalized(each).startswith(f"{normalized(name)}(")]:
                choices = " or ".join(map(quoted, namesakes))
                raise InputError(f"{quoted(name)} is ambiguous: different figures have this name. Write {choices}.")
            raise InputError(f"there is no figure {quoted(name)}. {hint(name, self.names)}")
        return dict(self._figures[normalized(name)])

    def roster(self, figures: Iterable[str] | Mapping[str, int], name: str = "", **keys: Any) -> Roster:
        """Return a roster that needs no other file. Repeat a figure's name, or give counts, for copies of it."""
        counts, faults = Counter[str](), Faults()
        for figure, count in Counter(figures).items():
            with faults.at(self.source):
                counts[self.figure(figure)["name"]] += count
        faults.raise_any()
        tables = [self.figure(figure) | ({"count": count} if count > 1 else {}) for figure, count in counts.items()]
        return Roster(name or _name_for(counts), tables, game=self.game, **keys)

    def team(self, figures: Iterable[str] | Mapping[str, int], name: str = "", **keys: Any) -> Team:
        """Return the team of that roster, read and checked."""
        return read_team(self.roster(figures, name, **keys), self.source)


def _named_apart(namesakes: Sequence[tuple[dict[str, Any], object]]) -> list[dict[str, Any]]:
    """Call different figures of one name after their teams, or else by numbers."""
    if len(namesakes) == 1:
        return [namesakes[0][0]]
    teams = [normalized(team or "") for _, team in namesakes]
    return [
        figure | {"name": f"{figure['name']} ({team if team and teams.count(normalized(team)) == 1 else number})"}
        for number, (figure, team) in enumerate(namesakes, 1)
    ]


def open_collection(written: str | os.PathLike[str]) -> Roster:
    """Open a collection, catalogue or roster, by path or bundled name, however many figures it has."""
    path = find_catalogue(os.fspath(written), Path())
    if path is None or path.suffix.lower() not in (".json", ".toml"):
        return Roster.load(written)
    if path.suffix.lower() == ".toml":
        return read_catalogue(path)
    adapter = next(each for each in every_adapter(default_first=False) if each.figure_from_json)
    catalogue = open_catalogue(path, adapter)
    figures = []
    for name in dict.fromkeys(catalogue.names):
        with suppress(InputError):  # collectors' data has entries that are no playable figure
            figures.append(catalogue.entry(name))
    return Roster.of({"game": adapter.game.name, "figures": figures}, path)


def picked(pick: Pick) -> Roster:
    """Return the roster that `heroes:Ox,2xDrone` stands for. A leader still leads, if no other is picked."""
    collection = open_collection(pick.collection)
    pool, counts, faults = FigurePool([collection]), Counter[str](), Faults()
    with faults.at(pick.collection):
        for name, count in counts_in(pick.figures, pool.__contains__):
            with faults.at(quoted(name)):
                counts[name] += parse_int(count, 1, MOST_PICKED)
    faults.raise_any()
    names = set(map(normalized, counts))
    leaders = {
        normalized(name): pool.figure(name)["name"]
        for team in collection.parts()
        if (leader := value_of(team, "leader"))
        for name in (leader, f"{leader} ({value_of(team, 'name')})")
        if normalized(name) in names and name in pool
    }
    return pool.roster(counts, **({"leader": leaders.popitem()[1]} if len(leaders) == 1 else {}))


def _name_for(counts: Mapping[str, int]) -> str:
    name = ", ".join(f"{count}x {figure}" if count > 1 else str(figure) for figure, count in counts.items())
    return name if len(name) <= LONGEST_NAME // 2 else f"{next(iter(counts))!s:.60} and {sum(counts.values()) - 1} more"
