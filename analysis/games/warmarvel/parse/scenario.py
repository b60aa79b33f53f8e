"""A WarMarvel scenario gives a map, entrances and other ways to win."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import Field

from simcore.warmarvel.model.figures import Figure, Side, Team, seated
from simcore.warmarvel.model.scenario import LARGEST_MAP, Area, Entrance, Hold, Scenario, Survive
from simcore.warmarvel.model.settings import Board, Settings

from ....inputs.errors import Faults, InputError
from ....inputs.forms import Form, Switch, read_by
from ....inputs.values import notation, parse_int, quoted
from ....views.document import Table
from ....views.formatting import counted
from ...scenario_form import MOST_TEAMS, ScenarioForm, Start, pair
from .notation import MOST_AREAS, MOST_HEALTH, MOST_ROUNDS

OPEN, BLOCKED, OBJECTIVE, ZONES = ".", "#", "*", "12345678"
_LEGEND = "Use . for open, # for blocked, * for the objective, 1 to 8 for start zones and a letter for a fixed start."


class Map(NamedTuple):
    """A map is a board drawn as text, a character to an area. The bottom line is row 0, as on the replay page."""

    lines: tuple[str, ...]  # from the top, without spaces

    @property
    def size(self) -> tuple[int, int]:
        return len(self.lines[0]), len(self.lines)

    @property
    def marks(self) -> dict[str, tuple[Area, ...]]:
        """These are the areas that hold each character."""
        marks = defaultdict(list)
        for row, line in enumerate(reversed(self.lines)):
            for column, mark in enumerate(line):
                marks[mark].append((column, row))
        return {mark: tuple(areas) for mark, areas in marks.items()}

    @property
    def even(self) -> bool:
        """This is true if some turn or mirror image of the map changes nothing but to swap the first two zones."""
        if ZONES[0] not in self.marks:
            return True
        lines = [re.sub("[3-8]", OPEN, line) for line in self.lines]
        swapped = [line.translate(str.maketrans("12", "21")) for line in lines]
        images = [swapped, list(map("".join, zip(*swapped, strict=True)))]
        return any(
            lines == [line[::across] for line in image[::up]]
            for image in images
            for across in (1, -1)
            for up in (1, -1)
        )


def _map(value: object) -> Map:
    """Read one text or a list of lines. Spaces, indentation and blank lines mean nothing."""
    written = value.splitlines() if isinstance(value, str) else value
    if not isinstance(written, list | tuple) or not all(isinstance(line, str) for line in written):
        raise InputError('draw it as lines of text between triple quotes (""").')
    if len(written := list(filter(str.strip, written))) > MOST_AREAS:
        raise InputError(f"it has {len(written):,} lines, and the limit is {MOST_AREAS}.")
    lines = [notation("".join(line.split())).upper() for line in written]
    if not any(lines):
        raise InputError(f"it is empty. {_LEGEND}")
    width, faults = Counter(map(len, lines)).most_common(1)[0][0], Faults()
    if width > MOST_AREAS:
        raise InputError(f"it is {width:,} areas wide, and the limit is {MOST_AREAS}.")
    for number, line in enumerate(lines, 1):
        where = f"line {number}, {quoted(line)}"
        if strange := re.search(r"[^.#*1-8A-Z]", line):
            faults.add(where, f"{quoted(strange[0])} means nothing on a map. {_LEGEND}")
        if len(line) != width:
            fix = "Fill it out with dots, or cut it."
            faults.add(where, f"it has {len(line)} areas, and other lines have {width}. {fix}")
    faults.raise_any()
    return Map(tuple(lines))


def _place(value: object) -> Area | str:
    if isinstance(value, str) and len(letter := notation(value).upper()) == 1 and letter.isalpha():
        return letter
    column, row = pair(value, 'a column and a row, such as [3, 4], or a letter on the map, such as "A"')
    return parse_int(column, 0, MOST_AREAS - 1), parse_int(row, 0, MOST_AREAS - 1)


class WarMarvelStart(Start):
    at: Annotated[Area | str | None, read_by(_place)] = None
    health: Annotated[int | None, read_by(parse_int, 1, MOST_HEALTH)] = None


class _Survivor(Form):
    missing: ClassVar[str] = "Add it, such as {key} = {example}."

    team: Annotated[int, read_by(parse_int, 1, MOST_TEAMS), Field(examples=["1"])]
    rounds: Annotated[int, read_by(parse_int, 1, MOST_ROUNDS), Field(examples=["8"])]


def _survivors(value: object) -> tuple[_Survivor, ...]:
    tables = value if isinstance(value, list | tuple) else [value]
    if len(tables) > MOST_TEAMS or not all(isinstance(table, Mapping) for table in tables):
        raise InputError("say who must last how long, as in survive = { team = 1, rounds = 8 }, once for a team.")
    return tuple(map(_Survivor.read, tables))


class WarMarvelScenarioForm(ScenarioForm):
    start: Annotated[tuple[WarMarvelStart, ...], read_by(WarMarvelStart.read_all)] = ()
    map: Annotated[Map | None, read_by(_map)] = None
    leaders_must_stand: Switch = False
    hold: Annotated[int | None, read_by(parse_int, 1, MOST_ROUNDS)] = None
    survive: Annotated[tuple[_Survivor, ...], read_by(_survivors)] = ()

    @property
    def marks(self) -> dict[str, tuple[Area, ...]]:
        return self.map.marks if self.map else {}

    @property
    def zones(self) -> list[tuple[Area, ...]]:
        return [areas for mark, areas in sorted(self.marks.items()) if mark in ZONES]

    @property
    def even(self) -> bool:
        return not (super().numbers_teams or self.survive) and (self.map is None or self.map.even)

    @property
    def numbers_teams(self) -> bool:
        return super().numbers_teams or bool(self.survive or self.zones)

    @property
    def fixes_table(self) -> bool:
        return super().fixes_table or self.map is not None

    @property
    def needs_leaders(self) -> bool:
        return super().needs_leaders or self.leaders_must_stand

    def implied_settings(self) -> dict[str, Any]:
        return {"board": Board(*self.map.size)} if self.map else {}

    def check(self) -> None:
        faults, marks, posts = Faults(), self.marks, [start.at for start in self.start]
        if BLOCKED in marks and (areas := sum(map(len, marks.values()))) > LARGEST_MAP:
            faults.add("map", f"it has {areas:,} areas, and the limit with blocked ones is {LARGEST_MAP:,} (32x32).")
        if gaps := [zone for zone in ZONES[: max(len(self.zones), 2)] if self.zones and zone not in marks]:
            faults.add("map", f"it has no zone {gaps[0]}. Number the zones from 1, with one for each team.")
        for mark, areas_marked in marks.items():
            if mark.isalpha() and mark not in posts:
                faults.add("map", f'no [[start]] has at = "{mark}". Add one, or draw . for open or # for blocked.')
            elif (mark.isalpha() or mark == OBJECTIVE) and len(areas_marked) > 1:
                faults.add("map", f"{mark} is drawn {len(areas_marked)} times, and stands for one area. Keep one.")
        if self.hold and OBJECTIVE not in marks:
            faults.add("hold", "there is no area to hold. Draw a * on the map.")
        if OBJECTIVE in marks and not self.hold:
            faults.add("map", "it has an objective, but no way to win there. Add hold = 3, for three rounds running.")
        for number, at in enumerate(posts, 1):
            if isinstance(at, str) and at not in marks:
                faults.add(f"start: number {number}: at", f"there is no {quoted(at)} on the map. Draw it in.")
            elif at in marks.get(BLOCKED, ()):
                faults.add(f"start: number {number}: at", f"{at} is blocked. Rows count from 0, up from the bottom.")
        faults.raise_any()

    def applied_to(self, settings: Settings, sides: Sequence[Side], together: bool) -> Settings:
        table, marks = seated(sides), self.marks
        teams = len(table) if together else max(2, len(table) - len(sides) + 2)
        self._check_fit(settings.board, [team for team, _ in table], teams)
        scenario = Scenario(
            self.name,
            frozenset(marks.get(BLOCKED, ())),
            tuple(self.zones[:teams]),
            self.leaders_must_stand,
            Hold(marks[OBJECTIVE][0], self.hold) if self.hold else None,
            tuple(Survive(table[each.team - 1].side, each.rounds) for each in self.survive),
        )
        return replace(settings, scenario=scenario)

    def _check_fit(self, board: Board, table: Sequence[Team], teams: int) -> None:
        faults = Faults()
        if self.map and board != (drawn := Board(*self.map.size)):
            faults.add("map", f"it is {drawn}, so the board cannot be {board}. Leave board out, or redraw the map.")
        if 0 < len(self.zones) < teams:
            faults.add("map", f"it has {len(self.zones)} start zones for {teams} teams. Draw one for each, or none.")
        if any(each.team > teams for each in self.survive):
            faults.add("survive: team", f"there are only {teams} teams. Count them in the order given, from 1.")
        for team in table if self.leaders_must_stand else ():
            if team.leader is None:
                fix = "Name one in its roster, or give --leader."
                faults.add("leaders_must_stand", f"{quoted(team.name)} has no leader. {fix}")
        for number, start in enumerate(self.start, 1):
            if isinstance(at := start.at, tuple) and not (at[0] < board.width and at[1] < board.depth):
                faults.add(f"start: number {number}: at", f"{at} is off a {board} board. Areas count from 0.")
        faults.raise_any()

    def with_entrance(self, figure: Figure, changes: Mapping[str, Any]) -> Figure:
        return replace(figure, entrance=Entrance(**{**changes, "at": self._area(changes.get("at"))}))

    def _area(self, at: Area | str | None) -> Area | None:
        return self.marks[at][0] if isinstance(at, str) else at

    def tables(self) -> list[Table]:
        if not self.map:
            return []
        width, depth = self.map.size
        rows = [[str(depth - number), *line] for number, line in enumerate(self.map.lines, 1)]
        return [Table(["Row", *map(str, range(width))], rows, "# is blocked, * the objective, a number a start zone.")]

    def sentences(self) -> list[str]:
        lines = []
        for start in self.start:
            where = "" if start.at is None else f" in {self._area(start.at)}"
            lines.append(start.sentence(f"{where} with health {start.health} at most" if start.health else where))
        if self.leaders_must_stand:
            lines.append("A team is out when its leader stops standing.")
        if self.hold:
            area, rounds = self.marks[OBJECTIVE][0], counted(self.hold, "round")
            lines.append(f"A side wins by holding {area} alone at the end of {rounds} running.")
        for each in self.survive:
            lines.append(f"Team {each.team} wins if it stands after {counted(each.rounds, 'round')}.")
        return lines
