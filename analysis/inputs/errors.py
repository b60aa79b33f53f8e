"""Bad input raises `InputError`, with all its faults at once, and a failed run raises `RunError`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")

MOST_FAULTS_SHOWN = 100


class InputError(ValueError):
    """The input cannot be used. Each fault says where it is, what is wrong and the likely fix."""

    def __init__(self, *faults: str) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        hidden = len(self.faults) - MOST_FAULTS_SHOWN
        shown = "\n".join(self.faults[:MOST_FAULTS_SHOWN])
        return f"{shown}\n... and {hidden:,} more" if hidden > 0 else shown

    def _render_traceback_(self) -> list[str]:
        """Show IPython the message alone: the fault is in the input, so a traceback would only hide it."""
        return [f"InputError: {self}"]


class RunError(RuntimeError):
    """The input was sound, but the battles could not be finished, as when a worker is killed. It is no verdict."""


def described(error: BaseException) -> str:
    """Return an exception's class and message, on one line."""
    return ": ".join(filter(None, [type(error).__name__, " ".join(str(error).split())]))


class Faults:
    """Faults are gathered, so that a user hears of them all at once."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, *where_and_what: str) -> None:
        self.found.append(": ".join(filter(None, where_and_what)))

    @contextmanager
    def at(self, *where: str) -> Iterator[None]:
        """Note the faults of an `InputError` raised inside, under this place, and carry on after the block."""
        try:
            yield
        except InputError as error:
            for fault in error.faults:
                self.add(*where, fault)

    def raise_any(self) -> None:
        if self.found:
            raise InputError(*dict.fromkeys(self.found))


@contextmanager
def located(*where: str) -> Iterator[None]:
    """Raise any `InputError` from the block again, with this place before each of its faults."""
    faults = Faults()
    with faults.at(*where):
        yield
    faults.raise_any()


def read_each(read: Callable[[T], U], items: Iterable[T], places: Iterable[str] = ()) -> list[U]:
    """Read every item, or raise `InputError` with the faults of them all, each under its item's place."""
    faults, results = Faults(), []
    places = iter(places)
    for item in items:
        with faults.at(next(places, "")):
            results.append(read(item))
    faults.raise_any()
    return results


def numbered(word: str, first: int = 1) -> Iterator[str]:
    """Yield places such as "section 1" and "section 2", without end."""
    return (f"{word} {number}" for number in count(first))
