"""A study file names rosters and questions, and its sweeps make the cases to play."""

import glob
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import Field

from ...inputs.amounts import with_signs_alike
from ...inputs.errors import InputError
from ...inputs.files import read_toml, with_plus_signs
from ...inputs.forms import Form, read_by
from ...inputs.values import name as as_name
from ...inputs.values import normalized, quoted, switch, text
from ...loading.rosters import could_be_roster

MOST_CASES, MOST_ENTRIES = 1000, 1000
FILE_OPTIONS = ("tactic", "scenario")  # passed to the questions as they are. Their values may name files.


class SweepPoint(NamedTuple):
    """A point has one value of each sweep."""

    labels: dict[str, Any]  # by sweep, for results' columns
    options: dict[str, Any]  # for the question: settings, tactic, scenario
    edits: dict[str, Any]


def _texts(value: object) -> tuple[str, ...]:
    entries = value if isinstance(value, list) else [value]
    if not 0 < len(entries) <= MOST_ENTRIES:
        raise InputError(f"there are {len(entries):,}. Give from 1 to {MOST_ENTRIES:,}.")
    return tuple(text(entry) and str(entry).strip() for entry in entries)  # a path keeps its own spacing


def _table(value: object, within: str = "") -> dict[str, Any]:
    """Dotted keys mean the same, quoted or not."""
    if not isinstance(value, Mapping):
        raise InputError(f"expected a table of keys and values, not {quoted(value)}.")
    flat: dict[str, Any] = {}
    for key, inner in value.items():
        nested = isinstance(inner, Mapping) and within.count(".") < 3
        flat |= _table(inner, f"{within}{key}.") if nested else {within + key.strip(): inner}
    return flat


def _sweeps(value: object) -> dict[str, list[Any]]:
    sweeps = {key.removeprefix("settings."): values for key, values in _table(value).items()}
    for key, values in sweeps.items():
        if normalized(key) in StudyForm.model_fields and normalized(key) not in FILE_OPTIONS:
            raise InputError(f"{key} cannot be swept. It belongs at the top of the file, above [sweep].")
        if not isinstance(values, list) or not values:
            raise InputError(f"{quoted(key)} needs a list of values, in square brackets.")
        if "." in key:
            signed = zip(values, with_signs_alike(values), strict=True)
            sweeps[key] = [value if str(value) == alike else alike for value, alike in signed]
    if (cases := math.prod(map(len, sweeps.values()))) > MOST_CASES:
        raise InputError(f"the values combine into {cases:,} cases, and the limit is {MOST_CASES:,}.")
    return {normalized(key) if normalized(key) in FILE_OPTIONS else key: values for key, values in sweeps.items()}


class StudyForm(Form):
    missing: ClassVar[str] = "Add it, such as {key} = {example}."
    other_spellings: ClassVar[Mapping[str, str]] = {"question": "questions", "set": "settings", "sweeps": "sweep"}

    rosters: Annotated[tuple[str, ...], read_by(_texts), Field(examples=['["a.toml", "b.toml"]'])]
    against: Annotated[tuple[str, ...], read_by(_texts)] = ()
    name: Annotated[str, read_by(as_name)] = "Study"
    questions: Annotated[tuple[str, ...], read_by(_texts)] = ("match",)
    reports: Annotated[bool | None, read_by(switch)] = None
    battles: Any = None  # these four are checked as a command's are
    precision: Any = None
    seed: Any = None
    band: Any = None
    tactic: Any = None
    scenario: Any = None
    settings: Annotated[dict[str, Any], read_by(_table)] = Field(default_factory=dict)
    sweep: Annotated[dict[str, list[Any]], read_by(_sweeps)] = Field(default_factory=dict)

    def changes(self) -> list[str]:
        """Return whatever makes this study's games other than plain ones, for its heading."""
        swept = set(map(normalized, self.sweep))
        options = {key: getattr(self, key) for key in FILE_OPTIONS}
        given = self.settings | {key: value for key, value in options.items() if value}
        fixed = [f"{key}={_label(key, value)}" for key, value in given.items() if normalized(key) not in swept]
        return [*fixed, f"sweeping {', '.join(self.sweep)}"] if self.sweep else fixed

    def cases(self) -> Iterator[SweepPoint]:
        """A sweep's value takes the place of one given at the top."""
        for values in product(*self.sweep.values()):
            swept = dict(zip(self.sweep, values, strict=True))
            edits = {key: value for key, value in swept.items() if "." in key}
            settings = {
                key: value for key, value in self.settings.items() if normalized(key) not in map(normalized, swept)
            }
            settings |= {key: value for key, value in swept.items() if key not in (*edits, *FILE_OPTIONS)}
            options = {"settings": settings} | {key: swept.get(key, getattr(self, key)) for key in FILE_OPTIONS}
            labels = {key: _label(key, value) for key, value in swept.items()}
            yield SweepPoint(labels, {key: value for key, value in options.items() if value}, edits)


def read_study(path: Path) -> dict[str, Any]:
    """Return the file's keys and values."""
    return with_plus_signs(path, read_toml(path), ("sweep", "sweeps"))


def globbed(entries: Sequence[str]) -> list[str]:
    """Replace each pattern by the roster files that it matches, less any that are named already."""
    rosters: list[str] = []
    plain = {entry for entry in entries if os.path.exists(entry) or not _is_pattern(entry)}
    seen = set(map(os.path.normpath, plain))
    for entry in entries:
        if entry in plain:
            rosters.append(entry)
            continue
        matches = sorted(map(os.path.normpath, glob.glob(os.path.expanduser(entry), recursive=True)))
        if not (found := [path for path in matches if os.path.isfile(path) and could_be_roster(Path(path))]):
            raise InputError(f"{quoted(entry)} matches no roster. Patterns start from the study's folder.")
        rosters += [path for path in found if path not in seen]
        seen.update(found)
    return rosters


def _is_pattern(entry: str) -> bool:
    """In `heroes.csv:Pike - *`, the star is part of a name."""
    return any(sign in os.path.splitdrive(entry)[1].partition(":")[0] for sign in "*?[")


def _label(key: str, value: object) -> object:
    if isinstance(value, list):
        return (" v " if key == "tactic" else "; ").join(map(str, value))
    return value if isinstance(value, int | float) else str(value)
