"""This module reads every game's rosters: their figures, catalogues, counts and leaders, with each fault's place."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from simcore.contract import Figure, Team

from ..games.adapter import GameAdapter
from ..games.roster_forms import CATALOGUE_KEYS, FigureForm
from ..inputs import values
from ..inputs.copy_names import copy_names
from ..inputs.errors import Faults, InputError, located, read_each
from ..inputs.values import normalized, one_of, quoted, value_of, without_keys
from .catalogues import Catalogue, catalogue_of
from .rosters import Roster, figure_table


def read_team(roster: Roster, source: str = "") -> Team:
    """Return the roster's team, or raise `InputError` with all its faults, placed in `source` if that is given."""
    with located(source or roster.source):
        with located("game"):
            adapter = roster.adapter
        faults = Faults()
        with faults.at():
            name = adapter.roster_form.read(roster, lambda key: _advice(adapter, key)).name
        with faults.at():
            figures, leader = _read_figures(roster, adapter)
        faults.raise_any()
        return adapter.make_team(name, figures, leader)


def written_out(roster: Roster, catalogue: Catalogue | None = None) -> Roster:
    """Return the roster with every figure in full, under each key's main spelling, and with no catalogue.

    Values are not checked. Nor are names, unless a catalogue is given here in place of the roster's own.
    """
    form = roster.adapter.figure_form

    def in_full(table: object) -> dict[str, Any]:
        faults = Faults()
        own = form.entries(table, faults)
        if "name" not in own:
            faults.add("name: it is missing. Add it.")
        faults.raise_any()
        if catalogue:
            _check_complete(own, form, catalogue)
        return _merged(own, form, taken_from)

    with located(roster.source):
        tables = _figure_tables(roster)
        taken_from = catalogue or catalogue_of(roster)
        figures = read_each(in_full, tables, _places(map(_name_in, tables)))
    return Roster.of(without_keys(roster, "figures", *CATALOGUE_KEYS) | {"figures": figures}, roster.path)


def _read_figures(roster: Roster, adapter: GameAdapter) -> tuple[list[Figure], int | None]:
    """Return every figure on the table, and the leader's place among them."""
    tables = _figure_tables(roster)
    _check_size(len(tables), adapter)
    catalogue = catalogue_of(roster)
    names = [_name_in(table) for table in tables]
    faults = Faults()
    forms, unnumbered = [], []
    for number, (place, name, table) in enumerate(zip(_places(names), names, tables, strict=True)):
        is_repeat = name and name.casefold() in map(str.casefold, names[:number])
        if is_repeat and not adapter.roster_form.names_may_repeat:
            faults.add(place, "name", "it is used twice. Rename one, or give one a count.")
        with faults.at(place):
            form = _read_figure(table, name, adapter.figure_form, catalogue)
            unnumbered += [form.figure(form.name)] * form.count
            forms.append(form)
    with faults.at():
        adapter.roster_form.check_figures(unnumbered)
    with faults.at():
        _check_size(len(unnumbered), adapter)
    figures, places = _with_copies(forms)
    with faults.at("leader"):
        # A figure with faults of its own is still a fair choice of leader.
        leader = _leader(roster, adapter, figures, dict.fromkeys(filter(None, names), 0) | places)
    faults.raise_any()
    return figures, leader


def _figure_tables(roster: Roster) -> list[object]:
    entries = value_of(roster, "figures")
    if not entries or not isinstance(entries, list | tuple):
        raise InputError("figures: a roster needs a list of them. Start each with [[figures]], in double brackets.")
    return list(map(figure_table, entries))


def _places(names: Iterable[str]) -> list[str]:
    return [f"figure {quoted(name) if name else number}" for number, name in enumerate(names, 1)]


def _name_in(table: object) -> str:
    """Return the figure's name, if it has one that is fit to report its faults under."""
    with suppress(InputError):
        return values.name(value_of(table, "name") if isinstance(table, Mapping) else None)
    return ""


def _read_figure(table: object, name: str, form: type[FigureForm], catalogue: Catalogue | None) -> FigureForm:
    faults = Faults()
    entries = form.entries(table, faults)
    if name and not faults.found:
        _check_complete(entries, form, catalogue)
        entries = _merged(entries, form, catalogue)
    return form.validated(entries, faults)


def _check_complete(own: dict[str, Any], form: type[FigureForm], catalogue: Catalogue | None) -> None:
    """Raise `InputError` if the figure needs an entry in a catalogue, and there is none."""
    if catalogue is None:
        form.check_written_out(own.keys())
    elif own["name"] not in catalogue and not form.is_complete(own.keys()):
        raise catalogue.unknown(str(own["name"]))


def _merged(own: dict[str, Any], form: type[FigureForm], catalogue: Catalogue | None) -> dict[str, Any]:
    """Return the catalogue's figure of this name, with the roster's keys in place of its own."""
    if catalogue is None or own["name"] not in catalogue or own.keys() & form.defining_keys:
        return own
    faults = Faults()
    entry = form.entries(catalogue.entry(own["name"]), faults)
    faults.raise_any()
    return form.overlaid(entry, without_keys(own, "name"))


def _check_size(figures: int, adapter: GameAdapter) -> None:
    most = adapter.figure_form.most_figures
    if figures > most:
        raise InputError(f"figures: there are {figures:,}, and the limit is {most} {adapter.roster_form.team_words}.")


def _with_copies(forms: Sequence[FigureForm]) -> tuple[list[Figure], dict[str, int]]:
    """Return the figures, as Drone 1 and Drone 2 for a count of 2, and each name's place. Plain Drone is the first."""
    figures: list[Figure] = []
    places = {}
    for form, names in zip(forms, copy_names([(form.name, form.count) for form in forms]), strict=True):
        places[form.name] = len(figures)
        figures += map(form.figure, names)
    return figures, places | {figure.name: place for place, figure in enumerate(figures)}


def _leader(roster: Roster, adapter: GameAdapter, figures: Sequence[Figure], places: Mapping[str, int]) -> int | None:
    """Return the place of the figure that is named to lead, or else of the only one that could."""
    written = value_of(roster, "leader") if adapter.roster_form.field_of("leader") else None
    if written is not None and (name := values.text(written)):
        return one_of(name, places, "figure")
    could_lead = [place for place, figure in enumerate(figures) if adapter.can_lead(figure)]
    return could_lead[0] if len(could_lead) == 1 else None


def _advice(adapter: GameAdapter, unknown_key: object) -> str:
    if normalized(unknown_key) in adapter.figure_form.model_fields:
        return "It belongs to a figure, under a [[figures]] line."
    return adapter.roster_form.advice(unknown_key)
