"""This module writes a roster as TOML. If it came from TOML, all that has not changed stays as it was typed."""

import os
from collections.abc import Mapping, Set
from contextlib import suppress
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT

from ..games.roster_forms import CATALOGUE_KEYS
from ..inputs.files import own_file, read_text
from ..inputs.values import normalized, value_of
from ..loading.catalogues import LARGEST_TOML, catalogue_named
from ..loading.rosters import Roster

_LINE = 100  # a longer list has a line for each entry


def typed_in(roster: Roster) -> Path | None:
    """Return the TOML file that the roster came from, if any."""
    return roster.path if roster.path and roster.path.suffix.lower() == ".toml" and roster.path.is_file() else None


def as_toml(roster: Roster, folder: Path) -> str:
    """Return the text of a file that is to stand in this folder."""
    original = typed_in(roster)
    document = tomlkit.parse(read_text(original, LARGEST_TOML).replace("\u00a0", " ") if original else "")
    catalogue = catalogue_seen_from(folder, catalogue_named(roster), roster.folder)
    table = {key: catalogue if normalized(key) in CATALOGUE_KEYS else value for key, value in roster.items()}
    _update(document, _plain(table, roster.adapter.figure_form.inline_keys))
    return tomlkit.dumps(document)


def catalogue_seen_from(folder: Path, written: str, home: Path) -> str:
    """Rewrite the catalogue's path in a file in `home` to hold from another folder. A bundled name stays."""
    is_relative = written and not os.path.isabs(os.path.expanduser(written))
    if is_relative and (path := own_file(written, home)):
        return path_from(os.path.realpath(folder), os.path.realpath(path))
    return written


def path_from(folder: str, file: str) -> str:
    """Return the path from the folder to the file, with forward slashes, which every system reads."""
    with suppress(ValueError):  # no relative path leads to another drive
        file = os.path.relpath(file, folder)
    return file.replace(os.path.sep, "/")


class _OneLine(dict[str, Any]):
    """A list that holds such a table is written as an array of inline tables."""


def _plain(value: object, inline_keys: Set[str]) -> Any:
    """Return the value in the types that TOML has."""
    if isinstance(value, Mapping):
        table = {str(key): _plain(each, inline_keys) for key, each in value.items() if each is not None}
        return _OneLine(table) if table.keys() & inline_keys else table
    if isinstance(value, list | tuple):
        return [_plain(each, inline_keys) for each in value]
    if isinstance(value, Real) and not isinstance(value, bool):
        return int(value) if isinstance(value, Integral) else float(value)
    return value if isinstance(value, bool) else str(value)


def _update(table: Any, wanted: Mapping[str, Any]) -> None:
    for key in [key for key in table if key not in wanted]:
        del table[key]
    for key, value in wanted.items():
        if key in table:
            _put(table, key, value)
        else:
            table[key] = _item(value)


def _put(container: Any, place: str | int, value: Any) -> None:
    old = container[place]
    if old == value:
        return
    if isinstance(old, AoT) and isinstance(value, list) and all(isinstance(each, dict) for each in value):
        _align(old, value)
    if isinstance(old, Mapping) and isinstance(value, Mapping):
        _update(old, value)
    elif isinstance(old, list) and _same_shape(old, value):
        for number, each in enumerate(value):
            _put(old, number, each)
    else:
        container[place] = _item(value, inline=isinstance(place, int))


def _same_shape(old: list[Any], value: object) -> bool:
    if not isinstance(value, list) or len(old) != len(value):
        return False
    return not isinstance(old, AoT) or all(isinstance(each, dict) for each in value)


def _align(tables: AoT, wanted: list[dict[str, Any]]) -> None:
    """Drop the figures that have gone and make room for new ones, so that the rest keep their comments."""
    names = [value_of(each, "name") for each in wanted]
    for place in reversed(range(len(tables))):
        if len(tables) > len(wanted) and value_of(tables[place], "name") not in names:
            del tables[place]
    for each in wanted[len(tables) :]:
        tables.append(_item(each))


def _item(value: Any, inline: bool = False) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table() if inline else tomlkit.table()
        for key, each in value.items():
            table[key] = _item(each, inline)
        return table
    if not isinstance(value, list):
        return value
    if value and not inline and all(type(each) is dict for each in value):
        return AoT([_item(each) for each in value])
    array = tomlkit.array()
    array.extend(_item(each, inline=True) for each in value)
    return array.multiline(not inline and len(array.as_string()) > _LINE)
