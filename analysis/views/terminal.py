"""Draw a document as text in a terminal."""

import io

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table as RichTable
from rich.text import Text

from .document import Chart, Document, Lines, Table

TEXT_WIDTH = 120  # where there is no terminal to measure
_LABEL_WIDTH = 16  # text may be wrapped to this
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def show(document: Document) -> None:
    console = Console(force_jupyter=False)
    if not console.is_terminal:
        console.width = TEXT_WIDTH
    _print(document, console)


def as_text(document: Document) -> str:
    text = io.StringIO()
    _print(document, Console(file=text, width=TEXT_WIDTH, force_terminal=False, force_jupyter=False))
    return text.getvalue()


def _print(document: Document, console: Console) -> None:
    def say(words: str, style: str = "") -> None:
        # A file or a pipe gets whole sentences on one line, so that they can be searched for.
        console.print(_plain(words, style), soft_wrap=not console.is_terminal)

    say(document.heading, "bold")
    for section in document.sections:
        console.line()
        if section.heading:
            say(section.heading, "bold cyan")
        if section.answer:
            say(section.answer, "bold")
        for part in section.parts:
            match part:
                case str():
                    say(part)
                case Lines():
                    for line in part.lines:
                        console.print(_plain(f"  {line}"), soft_wrap=True)  # a command must survive being pasted
                case (Table(collapsed=False) as table) | Chart(instead=Table() as table):
                    _print_table(table, console)
                    if table.caption:
                        say(table.caption, "dim")
    if document.method:
        console.line()
        say(document.method, "dim")


def _plain(words: str, style: str = "") -> Text:
    """Return text that is read neither as markup nor as a command to the terminal."""
    return Text(words.translate(_CONTROLS), style)


def _print_table(table: Table, console: Console) -> None:
    """Print it indented, with no blanks at the ends of lines. A table that is too wide goes on below."""
    numeric = table.numeric
    for columns in _columns_that_fit(table, numeric, console.width):
        part = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, header_style="")
        for column in columns:
            justify: JustifyMethod = "right" if numeric[column] else "left"
            # A number stays on one line, and the text around it wraps.
            part.add_column(_plain(table.columns[column]), justify=justify, overflow="fold", no_wrap=numeric[column])
        for row in table.rows:
            part.add_row(*(_plain(row[column]) for column in columns))
        console.line()
        for segments in console.render_lines(part, console.options.update_width(console.width - 2), pad=False):
            line = "".join(segment.text for segment in segments).rstrip()
            console.print(f"  {line}", markup=False, emoji=False, highlight=False)


def _columns_that_fit(table: Table, numeric: list[bool], width: int) -> list[list[int]]:
    """Return the columns in groups that fit the width, each starting with the first column."""
    needs = []
    for column, cells in enumerate(zip(table.columns, *table.rows, strict=True)):
        widest = max(map(cell_len, cells))
        needs.append(2 + (widest if numeric[column] else min(widest, _LABEL_WIDTH)))
    groups = [[0]]
    for column in range(1, len(needs)):
        if len(groups[-1]) > 1 and sum(needs[each] for each in groups[-1]) + needs[column] > width:
            groups.append([0])
        groups[-1].append(column)
    return groups
