"""Figures to make teams of, from a collection, a catalogue or rosters."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..games import adapter_for, game_named
from ..games.adapter import GameAdapter
from ..inputs.errors import Faults, InputError
from ..inputs.forms import Form
from ..inputs.values import LONGEST_NAME, hint, normalized, parse_int, quoted, value_of
from .catalogues import catalogue_named, find_catalogue, read_catalogue
from .rosters import Roster
from .sides import Pick, counts_in

COLLECTORS_GAME = "wargames"  # the one whose figures have collectors' data, in JSON
MOST_PICKED = 999


class FigurePool:
    """Any number of one game's figures. A figure's values are checked when a team that has it is read."""

    def __init__(self, rosters: Iterable[Roster]) -> None:
        rosters = list(rosters)
        if len(games := {game_of(roster) for roster in rosters}) != 1:
            raise InputError("a pool needs figures, all of one game.")
        self.game, self.source = games.pop(), rosters[0].source
        self.adapter: GameAdapter = adapter_for(self.game)
        namesakes: dict[str, dict[str, tuple[dict[str, Any], object]]] = {}
        for roster in (team for each in rosters for team in each.parts()):
            for written in written_out(roster)["figures"]:
                figure = {key: value for key, value in written.items() if key != "count"}
                alike = namesakes.setdefault(normalized(figure["name"]), {})
                alike.setdefault(normalized(sorted(figure.items(), key=str)), (figure, value_of(roster, "name")))
        self._figures = {
            normalized(figure["name"]): figure
            for each in namesakes.values()
            for figure in _told_apart(list(each.values()))
        }

    @property
    def names(self) -> list[str]:
        return [str(figure["name"]) for figure in self._figures.values()]

    def __contains__(self, name: object) -> bool:
        return normalized(name) in self._figures

    def figure(self, name: str) -> dict[str, Any]:
        """Its keys and values, in full."""
        if name not in self:
            if namesakes := [each for each in self.names if normalized(each).startswith(f"{normalized(name)}(")]:
                choices = " or ".join(map(quoted, namesakes))
                raise InputError(f"{quoted(name)} is ambiguous: different figures have this name. Write {choices}.")
            raise InputError(f"there is no figure {quoted(name)}. {hint(name, self.names)}")
        return dict(self._figures[normalized(name)])

    def roster(self, figures: Iterable[str] | Mapping[str, int], name: str = "", **keys: Any) -> Roster:
        """A roster that needs no other file. Repeat a figure's name, or give counts, for more than one of it."""
        counts, faults = Counter[str](), Faults()
        for figure, count in Counter(figures).items():
            with faults.at(self.source):
                counts[self.figure(figure)["name"]] += count
        faults.raise_any()
        tables = [self.figure(figure) | ({"count": count} if count > 1 else {}) for figure, count in counts.items()]
        return Roster(name or _name_for(counts), tables, game=self.game, **keys)

    def team(self, figures: Iterable[str] | Mapping[str, int], name: str = "", **keys: Any) -> Any:
        """That roster, read and checked."""
        return self.adapter.read_team(self.roster(figures, name, **keys), self.source, Path())


def _told_apart(namesakes: Sequence[tuple[dict[str, Any], object]]) -> list[dict[str, Any]]:
    """Different figures of one name are each called after their team, or else by a number."""
    if len(namesakes) == 1:
        return [namesakes[0][0]]
    teams = [normalized(team or "") for _, team in namesakes]
    return [
        figure | {"name": f"{figure['name']} ({team if team and teams.count(normalized(team)) == 1 else number})"}
        for number, (figure, team) in enumerate(namesakes, 1)
    ]


def open_collection(written: str | os.PathLike[str]) -> Roster:
    """A collection, catalogue or roster, by path or bundled name, however many figures it has."""
    path = find_catalogue(os.fspath(written), Path())
    if path is None or path.suffix.lower() not in (".json", ".toml"):
        return Roster.load(written)
    if path.suffix.lower() == ".toml":
        return read_catalogue(path)
    catalogue = adapter_for(COLLECTORS_GAME).open_catalogue(str(path), Path())
    figures = []
    for name in dict.fromkeys(catalogue.names):
        with Faults().at():  # collectors' data has entries that are no playable figure
            figures.append(catalogue.entry(name))
    return Roster.of({"game": COLLECTORS_GAME, "figures": figures}, path)


def picked(pick: Pick) -> Roster:
    """The team that `heroes:Ox,2xDrone` stands for. A leader still leads, if no other is picked."""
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


def written_out(roster: Roster) -> Roster:
    """The same roster with every figure in full, under each key's main spelling, and no catalogue."""
    game, faults, figures = game_of(roster), Faults(), []
    tables, catalogue = value_of(roster, "figures"), None
    with faults.at(roster.source):
        if not tables or not isinstance(tables, list | tuple):
            raise InputError("figures: it needs a list of them. Start each with [[figures]], in double brackets.")
        if named := catalogue_named(roster):
            catalogue = adapter_for(game).open_catalogue(named, roster.path.parent if roster.path else Path())
    faults.raise_any()
    for place, table in enumerate(tables):
        with faults.at(roster.source, f"figure {place + 1}"):
            figures.append(
                _in_full({"name": table} if isinstance(table, str) else table, adapter_for(game).figure_form, catalogue)
            )
    faults.raise_any()
    kept = {key: value for key, value in roster.items() if normalized(key) not in ("figures", "catalog", "catalogue")}
    return Roster.of(kept | {"figures": figures}, roster.path)


def figure_form(roster: Roster) -> Any:
    return adapter_for(game_of(roster)).figure_form


def game_of(roster: Roster) -> str:
    """A roster or catalogue need not name its game, if its figures have dials."""
    figures = value_of(roster, "figures")
    first = figures[0] if isinstance(figures, list) and figures and isinstance(figures[0], Mapping) else {}
    dialled = value_of(first, "dial") or value_of(first, "sections")
    return game_named(value_of(roster, "game") or (COLLECTORS_GAME if dialled else None))


def _in_full(table: object, form: type[Form], catalogue: Any) -> dict[str, Any]:
    faults = Faults()
    own: dict[str, Any] = form.entries(table, faults)
    if "name" not in own:
        faults.add("name: it is missing. Add it.")
    elif (
        catalogue
        and not own.keys() & {"dial", "sections"}
        and normalized(own["name"]) in map(normalized, catalogue.names)
    ):
        entry = form.entries(catalogue.entry(str(own.pop("name"))), faults)
        own = form.overlaid(entry, own)
    faults.raise_any()
    return own


def _name_for(counts: Mapping[str, int]) -> str:
    name = ", ".join(f"{count}x {figure}" if count > 1 else str(figure) for figure, count in counts.items())
    return name if len(name) <= LONGEST_NAME // 2 else f"{next(iter(counts))!s:.60} and {sum(counts.values()) - 1} more"
