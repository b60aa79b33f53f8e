"""An `EditableTeam` keeps a team beside its roster, so that one edit can be both played and written down."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from simcore.contract import Figure, Team
from simcore.random_keys import key_of

from ..games import adapter_for
from ..inputs.errors import InputError
from ..inputs.values import normalized, parse_int, value_of
from ..loading.edits import Edits, edited
from ..loading.matchup import Setup
from ..loading.roster_reader import written_out
from ..loading.rosters import Roster, figure_table
from ..loading.teams import RosterLike, expand, load_roster, load_team

COUNT, LEADER = "count", "leader"


class StatEdit(NamedTuple):
    """A figure with a `count` is one entry of its roster, and an edit changes a stat on all its copies."""

    team: int
    entry: int
    stat: str  # one of the game's, COUNT or LEADER
    notches: int


class RosterEntry(NamedTuple):
    name: str
    figures: tuple[Figure, ...]
    keys: dict[str, Any]  # written out in full


class EditableTeam:
    def __init__(self, team: Team, roster: Roster) -> None:
        self.team, self.roster, self.adapter = team, roster, adapter_for(team.game)
        self.editor = self.adapter.editor
        figures = iter(team.figures)
        self.entries: list[RosterEntry] = []
        for keys in written_out(roster)["figures"]:
            copies = tuple(islice(figures, parse_int(keys.get(COUNT, 1), 1, len(team.figures))))
            self.entries.append(RosterEntry(str(keys["name"]) if len(copies) > 1 else copies[0].name, copies, keys))
        owners = [number for number, entry in enumerate(self.entries) for _ in entry.figures]
        place = self.adapter.leader_of(team)
        self.leader = None if place is None else owners[place]

    def possible_edits(self, team: int) -> Iterator[StatEdit]:
        """Yield every single edit that it can take, as that team of its matchup."""
        for number, (_, figures, keys) in enumerate(self.entries):
            for stat in self.editor.stats:
                for notches in range(-stat.notches, stat.notches + 1):
                    if notches and self.editor.shifted(figures[0], stat.name, notches):
                        yield StatEdit(team, number, stat.name, notches)
            for more in (-1, 1) if COUNT in keys else ():
                if len(figures) + more and not self.editor.unique(figures[0]):
                    yield StatEdit(team, number, COUNT, more)
            if self.adapter.can_lead(figures[0]) and number != self.leader:
                yield StatEdit(team, number, LEADER, 1)

    def with_figures(self, entry: int, figures: Sequence[Figure]) -> Team:
        """Return the team with these in place of one entry's figures. If that drops its leader, nobody leads."""
        groups = [figures if number == entry else each.figures for number, each in enumerate(self.entries)]
        return self._team_of(groups, self.leader)

    def variant(self, edits: Sequence[StatEdit]) -> Team | None:
        """Return the team after these edits, on its old dice, or None if together they go too far."""
        groups = self._groups(edits)
        if groups is None or sum(map(len, groups)) > self.adapter.figure_form.most_figures:
            return None
        return self._team_of(groups, self._leader_after(edits)) if edits else self.team

    def rewritten(self, edits: Sequence[StatEdit]) -> Roster:
        """Return the roster after these edits."""
        groups, tables = self._groups(edits), list(value_of(self.roster, "figures"))
        assert groups is not None
        for _, entry, stat, _ in edits:
            if stat != LEADER:
                keys, figures = self.entries[entry].keys, groups[entry]
                changes = {} if stat == COUNT else self.editor.written(figures[0], stat, keys)
                if COUNT in keys:
                    changes[COUNT] = len(figures)
                tables[entry] = self._with_keys(figure_table(tables[entry]), changes)
        table = {key: tables if normalized(key) == "figures" else value for key, value in self.roster.items()}
        roster, leader = Roster.of(table, self.roster.path), self._leader_after(edits)
        if leader is None or self._leads_unaided(leader, groups):
            return roster
        return roster.led_by(self.entries[leader].name)

    def reread(self, edits: Sequence[StatEdit]) -> Team:
        """Return the team that the rewritten roster gives, under its name in this run and on its old dice."""
        team, groups = load_team(self.rewritten(edits)), self._groups(edits) or []
        keys = [figure.key for group in groups for figure in group]
        figures = tuple(replace(figure, key=key) for figure, key in zip(team.figures, keys, strict=True))
        return replace(team, name=self.team.name, figures=figures, key=self.team.key)

    def changes(self, edits: Sequence[StatEdit]) -> list[dict[str, Any]]:
        """Return each edit as plain data. Two edits of one stat are told one after the other."""
        rows = []
        for done, (_, entry, stat, _) in enumerate(edits):
            old, new = (self._value(edits[:end], entry, stat) for end in (done, done + 1))
            name = self.entries[entry].name
            words = f"{stat} {old} to {new}"
            if stat == LEADER:
                words = f"{name} leads in place of {old}" if old else f"{name} leads"
            rows.append(
                {"team": self.team.name, "figure": name, "field": stat, "old": old, "new": new, "change": words}
            )
        return rows

    def _value(self, edits: Sequence[StatEdit], entry: int, stat: str) -> str | None:
        if stat == LEADER:
            leader = self._leader_after(edits)
            return None if leader is None else self.entries[leader].name
        figures = (self._groups(edits) or [])[entry]
        return str(len(figures)) if stat == COUNT else self.editor.shown(figures[0], stat)

    def _groups(self, edits: Sequence[StatEdit]) -> list[list[Figure]] | None:
        groups = [list(entry.figures) for entry in self.entries]
        for _, entry, stat, notches in edits:
            figures = groups[entry]
            if stat == COUNT:
                twin = replace(figures[0], key=key_of("one more", figures[0].key, len(figures)))
                groups[entry] = [*figures, twin] if notches > 0 else figures[:-1]
            elif stat != LEADER:
                shifted = [self.editor.shifted(figure, stat, notches) for figure in figures]
                groups[entry] = [] if None in shifted else list(filter(None, shifted))
            if not groups[entry]:
                return None
        return groups

    def _team_of(self, groups: Sequence[Sequence[Figure]], leader: int | None) -> Team:
        figures, place = [figure for group in groups for figure in group], None
        if leader is not None and groups[leader]:
            # The same copy goes on leading, if it is still there, since the leader acts first among equals.
            old = self.team.figures[self.adapter.leader_of(self.team) or 0].key
            copy = next((number for number, each in enumerate(groups[leader]) if each.key == old), 0)
            place = sum(map(len, groups[:leader])) + copy
        return self.editor.regrouped(self.team, figures, place)

    def _leader_after(self, edits: Sequence[StatEdit]) -> int | None:
        return next((edit.entry for edit in edits if edit.stat == LEADER), self.leader)

    def _leads_unaided(self, leader: int, groups: Sequence[Sequence[Figure]]) -> bool:
        """Say whether the roster, as it is written, already makes this entry the leader."""
        if named := value_of(self.roster, LEADER):
            return normalized(named) == normalized(self.entries[leader].name)
        could_lead = [entry for entry, group in enumerate(groups) for each in group if self.adapter.can_lead(each)]
        return could_lead == [leader]

    def _with_keys(self, table: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
        """A key that the designer spelt another way, such as `hp`, keeps that spelling."""
        spellings = {self.adapter.figure_form.field_of(key): key for key in table}
        return {**table, **{spellings.get(field, field): value for field, value in changes.items()}}


def editable_teams(setup: Setup, rosters: Iterable[RosterLike], edit: Edits) -> list[EditableTeam]:
    teams, written = setup.matchup.teams, list(map(load_roster, expand(rosters)))
    if len(written) != len(teams):
        raise InputError("this question takes no alliances. Name each team on its own, or put allies in one roster.")
    written = edited(written, [team.name for team in teams], edit) if edit else written
    return [EditableTeam(team, roster) for team, roster in zip(teams, written, strict=True)]
