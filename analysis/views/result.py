"""A result supplies its document, its JSON and its main table. It gets every view and every kind of file from them."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .checksums import page_with_checksum
from .document import Document
from .files import Destination, check_page_name, write_result
from .spreadsheets import csv_bytes, workbook_bytes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

Rows = Sequence[Mapping[str, Any]]


def data_frame(rows: Rows | Mapping[str, Any]) -> "DataFrame":
    """Return a DataFrame made from rows, or from named columns."""
    import pandas as pd

    return pd.DataFrame(dict(rows) if isinstance(rows, Mapping) else list(rows))


def _is_table(value: object) -> bool:
    rows = value if isinstance(value, list) else []
    return bool(rows) and all(isinstance(row, Mapping) and _are_single(row.values()) for row in rows)


def _are_single(values: Iterable[object]) -> bool:
    return not any(isinstance(value, list | Mapping) for value in values)


def _single_values(data: Mapping[str, Any], within: str = "") -> Iterator[dict[str, object]]:
    """Yield a row for each value of the JSON that is in no table, under a dotted key."""
    for key, value in data.items():
        if isinstance(value, Mapping):
            yield from _single_values(value, f"{within}{key}.")
        elif not isinstance(value, list):
            yield {"key": within + key, "value": value}
        elif value and _are_single(value):
            yield {"key": within + key, "value": ", ".join(map(str, value))}


class Result(ABC):
    """A result answers a question. Declare a dataclass that inherits this with `repr=False`, to keep the repr below."""

    @abstractmethod
    def document(self) -> Document:
        """Return the sentences, tables and charts that every view draws. `plot` draws the first chart."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Return everything that `--json` prints, as plain values."""

    @abstractmethod
    def rows(self) -> Rows:
        """Return the main tidy table, as plain values."""

    @property
    def table(self) -> "DataFrame":
        """Return the main table, which `to_csv` writes."""
        return data_frame(self.rows())

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def to_csv(self, path: Destination) -> None:
        """Write the main table for a spreadsheet.

        Like `to_xlsx` and `report`, it replaces only an unchanged result, and otherwise raises `FileExistsError`.
        """
        write_result(path, csv_bytes(self.rows()))

    def to_xlsx(self, path: Destination) -> None:
        """Write a workbook: the main table, a tab for each other table in the JSON, and its single values."""
        main, data = list(self.rows()), self.to_dict()
        tables = {key: rows for key, rows in data.items() if _is_table(rows) and rows != main}
        about = list(_single_values({"heading": self.document().heading} | data))
        write_result(path, workbook_bytes({"table": main, **tables, "about": about}))

    def report(self, path: Destination) -> None:
        """Write one HTML file that works offline."""
        check_page_name(path)
        write_result(path, page_with_checksum(self._page()))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the main chart on these axes, or on new ones, and return them."""
        from .charts.drawing import plot

        return plot(self.document(), ax)

    def show(self) -> None:
        """Print the terminal view."""
        from .terminal import show

        show(self.document())

    def _page(self) -> str:
        from .html import report_page

        return report_page(self.document())

    def __str__(self) -> str:
        from .terminal import as_text

        return as_text(self.document())

    def __repr__(self) -> str:
        document = self.document()
        return f"<{type(self).__name__} {document.heading!r}: {document.answer!r}>"

    def _repr_html_(self) -> str:
        from .html import notebook_view

        return notebook_view(self.document())
