"""A game subclasses these forms to say what the keys of its rosters mean. `loading.roster_reader` does the rest."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence, Set
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import Field, field_validator

from simcore.contract import Figure

from ..inputs.amounts import added, is_change
from ..inputs.cells import with_place
from ..inputs.errors import Faults, InputError
from ..inputs.forms import Form, Name, Text, read_by
from ..inputs.values import normalized, parse_int, quoted

CATALOGUE_KEYS = ("catalog", "catalogue")


class Edit(NamedTuple):
    """An edit is one `--edit FIGURE.KEY=VALUE`."""

    figure: str
    key: str
    sign: str  # "+" adds, "-" takes away, and "" sets
    value: str

    @property
    def direction(self) -> int:
        return -1 if self.sign == "-" else 1


class FigureForm(Form):
    """A game adds a field for each key of its figures, and writes `figure`. The rest may be left as it is."""

    listed_last = ("count",)
    most_figures: ClassVar[int] = 100  # in a team
    stats_word: ClassVar[str] = "stats"
    text_keys: ClassVar[Set[str]] = {"name"}  # under any other, a value such as +1 is an amount to add
    # A figure with one of these takes nothing from a catalogue, and its roster need not name the game.
    defining_keys: ClassVar[Set[str]] = frozenset()
    inline_keys: ClassVar[Set[str]] = frozenset()  # a table with one of these is saved on one line of TOML

    name: Name
    count: int = 1

    @abstractmethod
    def figure(self, name: str) -> Figure:
        """Return the figure under this name, or raise `InputError` if its keys contradict each other."""

    @classmethod
    def is_complete(cls, keys: Set[str]) -> bool:
        """Say whether a figure with these keys can do without an entry in the catalogue."""
        return all(key in keys for key, field in cls.model_fields.items() if field.is_required())

    @classmethod
    def check_written_out(cls, keys: Set[str]) -> None:
        """Raise `InputError` if these keys only refer to a catalogue, in a roster that names none."""
        if keys <= {"name", "count"} and not cls.is_complete(keys):
            fix = 'Write them out, or name a collection at the top with catalog = "FILE".'
            raise InputError(f"it has no {cls.stats_word}. {fix}")

    @classmethod
    def adds(cls, key: str, value: object) -> bool:
        """Say whether this value is an amount to add to the key's old one."""
        return key not in cls.text_keys and is_change(value)

    @classmethod
    def overlaid(cls, entries: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
        """Return the entries with these changes. Both are by field."""
        sums = {key: cls._sum(entries, key, value) for key, value in changes.items() if cls.adds(key, value)}
        return {**entries, **changes, **sums}

    @classmethod
    def apply_edit(cls, entries: dict[str, Any], edit: Edit) -> None:
        """Change a figure's entries in place. An edit with no value removes its key."""
        key = cls.field_of(edit.key)
        if key is None:
            raise InputError(f"unknown key {quoted(edit.key)}. {cls.advice(edit.key)}")
        if edit.sign or cls.adds(key, edit.value):
            entries[key] = cls._sum(entries, key, edit.value, edit.direction)
        elif edit.value:
            entries[key] = edit.value
        else:
            entries.pop(key, None)

    @classmethod
    def validated(cls, entries: Mapping[str, Any], faults: Faults) -> Self:
        for key, value in entries.items():
            if cls.adds(key, value) and str(value).strip().startswith("+"):
                fault = f"{quoted(value)} would add, and no catalogue gives a value to add to. Drop the sign."
                faults.add(with_place(key, value), fault)
        return super().validated(entries, faults)

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        if normalized(unknown_key) in ("game", *CATALOGUE_KEYS):
            return "It belongs at the top of the file, above the first [[figures]]."
        return super().advice(unknown_key)

    @classmethod
    def _sum(cls, entries: Mapping[str, Any], key: str, amount: object, sign: int = 1) -> str:
        return added(entries.get(key, cls.model_fields[key].default), amount, sign)

    @field_validator("count", mode="plain")
    @classmethod
    def _read_count(cls, value: object) -> int:
        return parse_int(value, 1, cls.most_figures)


class RosterForm(Form):
    """These keys stand at the top of a roster. A game whose teams have leaders adds the field `leader`."""

    other_spellings: ClassVar[Mapping[str, str]] = {"catalogue": "catalog"}
    listed_last = ("catalog", "figures")
    team_words: ClassVar[str] = "a team"
    names_may_repeat: ClassVar[bool] = False  # if so, entries of one name are numbered as copies are

    name: Annotated[Name, Field(examples=["My team"])]
    game: Text = ""
    catalog: Annotated[str, read_by(str)] = ""
    figures: object = None  # read one by one, so that each fault can name its figure

    @classmethod
    def check_figures(cls, figures: Sequence[Any]) -> None:
        """Raise `InputError` if one team may not have all these figures. Copies are not yet numbered."""
