"""A form reads a table of keys and values, such as a figure. Pydantic checks it, and the messages are our own."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, PlainValidator, ValidationError

from . import values
from .cells import Cell, with_place
from .errors import Faults, InputError
from .values import hint, normalized, quoted

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails


def read_by(reader: Callable[..., object], *limits: object) -> PlainValidator:
    """Annotate a field with the function that reads it: `Annotated[int, read_by(parse_int, 1, 99)]`."""
    return PlainValidator(lambda value: reader(value, *limits))


Name = Annotated[str, read_by(values.name)]
Text = Annotated[str, read_by(values.text)]
Switch = Annotated[bool, read_by(values.switch)]


class Form(BaseModel):
    """Keys match whatever their case and spacing. A value of None is the same as no value."""

    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True, defer_build=True)

    key_word: ClassVar[str] = "key"
    missing: ClassVar[str] = 'Add it, such as {key} = "{example}".'
    other_spellings: ClassVar[Mapping[str, str]] = {}  # to the field that each one means
    listed_last: ClassVar[tuple[str, ...]] = ()  # in advice, where inherited fields would otherwise come first

    @classmethod
    def read(cls, table: object, advice: Callable[[object], str] | None = None) -> Self:
        """Read a table, or raise `InputError` with every fault, each starting with its key."""
        faults = Faults()
        return cls.validated(cls.entries(table, faults, advice), faults)

    @classmethod
    def validated(cls, entries: Mapping[str, Any], faults: Faults) -> Self:
        """Read the values that `entries` returned, or raise `InputError` with these faults and theirs."""
        try:
            form = cls.model_validate(entries)
        except ValidationError as error:
            for details in error.errors():
                for fault in cls._faults_of(details):
                    key = ": ".join(map(str, details["loc"]))
                    faults.add(with_place(key, details["input"], fault), fault)
        faults.raise_any()
        return form

    @classmethod
    def entries(cls, table: object, faults: Faults, advice: Callable[[object], str] | None = None) -> dict[str, Any]:
        """Return the table's values, unread, under the names of their fields. Add a fault for each other key."""
        if not isinstance(table, Mapping):
            raise InputError(f"expected a table of keys and values, not {quoted(table)}.")
        entries: dict[str, Any] = {}
        for key, value in table.items():
            field = cls.field_of(key)
            if field is None:
                faults.add(f"unknown {cls.key_word} {quoted(key)}. {(advice or cls.advice)(key)}")
            elif field in entries:
                faults.add(field, "it is given twice, in different spellings. Keep one.")
            elif value is not None:
                entries[field] = value
        return entries

    @classmethod
    def field_of(cls, key: object) -> str | None:
        """Return the field that a key spells, if there is one."""
        return _fields_by_spelling(cls).get(normalized(key))

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        """Return the likely fix for a key that is none of the fields."""
        return hint(unknown_key, sorted(cls.model_fields, key=lambda field: field in cls.listed_last))

    @classmethod
    def _faults_of(cls, details: "ErrorDetails") -> tuple[str, ...]:
        cause = details.get("ctx", {}).get("error")
        key = str(details["loc"][-1]) if details["loc"] else ""
        field = cls.model_fields.get(key)
        example = field.examples[0] if field and field.examples else None
        if isinstance(details["input"], Cell) and not details["input"]:
            return (f"the cell is empty. Fill it in{f', such as {example}' if example else ''}.",)
        if isinstance(cause, InputError):
            return cause.faults
        if details["type"] == "missing":
            return (f"it is missing. {cls.missing.format(key=key, example=example) if example else 'Add it.'}",)
        return (f"{details['msg']}, not {quoted(details['input'])}.",)


@cache
def _fields_by_spelling(form: type[Form]) -> dict[str, str]:
    spellings = {field: field for field in form.model_fields} | dict(form.other_spellings)
    return {normalized(spelling): field for spelling, field in spellings.items()}
