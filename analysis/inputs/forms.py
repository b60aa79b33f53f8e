"""Tables of keys and values, such as a figure or the settings, checked by pydantic and reported in our words."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, PlainValidator, ValidationError

from .amounts import added, is_change
from .cells import Cell, place_of
from .errors import Faults, InputError
from .values import hint, normalized, quoted

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails


def read_by(reader: Callable[..., object], *limits: object) -> PlainValidator:
    """Annotates a field with the function that reads it: `Annotated[int, read_by(parse_int, 1, 99)]`."""
    return PlainValidator(lambda value: reader(value, *limits))


class Form(BaseModel):
    """Keys match whatever their case and spacing. A value of None is the same as no value."""

    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True, defer_build=True)

    is_figure: ClassVar[bool] = False  # for which a value such as +1 is an amount to add
    key_word: ClassVar[str] = "key"
    missing: ClassVar[str] = 'Add it, such as {key} = "{example}".'
    other_spellings: ClassVar[Mapping[str, str]] = {}  # to the field that each one means

    @classmethod
    def read(cls, table: object, advice: Callable[[object], str] | None = None) -> Self:
        """Raises `InputError` with every fault, each starting with its key."""
        faults = Faults()
        entries = cls.entries(table, faults, advice)
        for field, value in entries.items() if cls.is_figure else ():
            if is_change(value, field) and isinstance(value, str) and value.strip().startswith("+"):
                key = f"{field} ({place})" if (place := place_of(value, "")) else field
                faults.add(key, f"{quoted(value)} would add, and no catalogue gives a value to add to. Drop the sign.")
        try:
            form = cls.model_validate(entries)
        except ValidationError as error:
            for details in error.errors():
                for fault in cls._faults_of(details):
                    key, place = ": ".join(map(str, details["loc"])), place_of(details["input"], fault)
                    faults.add(f"{key} ({place})" if place else key, fault)
        faults.raise_any()
        return form

    @classmethod
    def entries(cls, table: object, faults: Faults, advice: Callable[[object], str] | None = None) -> dict[str, Any]:
        """The table's values, unread, under the names of their fields."""
        if not isinstance(table, Mapping):
            raise InputError(f"expected a table of keys and values, not {quoted(table)}.")
        spellings = {field: field for field in cls.model_fields} | dict(cls.other_spellings)
        fields = {normalized(spelling): field for spelling, field in spellings.items()}
        entries: dict[str, Any] = {}
        for key, value in table.items():
            field = fields.get(normalized(key))
            if field is None:
                faults.add(f"unknown {cls.key_word} {quoted(key)}. {(advice or cls.advice)(key)}")
            elif field in entries:
                faults.add(field, "it is given twice, in different spellings. Keep one.")
            elif value is not None:
                entries[field] = value
        return entries

    @classmethod
    def overlaid(cls, entries: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
        """The entries with these changes, both by field. A value with a sign adds to the old one."""
        sums = {
            field: added(entries.get(field, cls.model_fields[field].default), value)
            for field, value in changes.items()
            if is_change(value, field)
        }
        return {**entries, **changes, **sums}

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        return hint(unknown_key, cls.model_fields)

    @classmethod
    def with_stat(cls, table: Mapping[str, Any], stat: str, sign: str, value: str) -> Mapping[str, Any] | None:
        """The table after an edit to a stat that is no key of its own, or None if there is no such stat."""
        return None

    @classmethod
    def _faults_of(cls, details: "ErrorDetails") -> tuple[str, ...]:
        cause = details.get("ctx", {}).get("error")
        field = cls.model_fields.get(str(details["loc"][-1])) if details["loc"] else None
        if isinstance(details["input"], Cell) and not details["input"]:
            example = f", such as {field.examples[0]}" if field and field.examples else ""
            return (f"the cell is empty. Fill it in{example}.",)
        if isinstance(cause, InputError):
            return cause.faults
        if details["type"] == "missing":
            if field and field.examples:
                return ("it is missing. " + cls.missing.format(key=details["loc"][-1], example=field.examples[0]),)
            return ("it is missing. Add it.",)
        return (f"{details['msg']}, not {quoted(details['input'])}.",)
