"""These values remember where in a sheet they stood, so that any reader's fault can give the row and column."""

from collections.abc import Iterable, Mapping
from typing import Any, Self


class Cell(str):
    place = ""

    @classmethod
    def at(cls, place: str, text: str) -> Self:
        cell = cls(text)
        cell.place = place
        return cell

    def joined(self, other: Self, joint: str) -> Self:
        """Return the one value that was typed in these two cells."""
        if not self or not other:
            return other or self
        same_row = self.place.partition(", column")[0] == other.place.partition(", column")[0]
        further = other.place.rpartition(" " if same_row else ", row ")[2]
        return self.at(f"{self.place} or {further if same_row else f'row {further}'}", f"{self}{joint}{other}")


class Cells(list[Any]):
    """This list was gathered from many cells. `places` is keyed by how a fault about each part starts."""

    def __init__(self, values: Iterable[Any], places: Mapping[str, str]) -> None:
        super().__init__(values)
        self.places = places


def with_place(key: str, value: object, fault: str = "") -> str:
    """Return the key and, if its value came from a sheet, the row and column in which this fault lies."""
    place = value.place if isinstance(value, Cell) else ""
    if isinstance(value, Cells):
        place = value.places.get(max(filter(fault.startswith, value.places), key=len, default=""), "")
    return f"{key} ({place})" if place else key
