"""These functions find users' files and bundled ones, and read them as text or as TOML."""

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

from .errors import InputError
from .values import normalized, quoted

LARGEST_FILE = 256 * 1024  # bytes; a roster at every other limit is a quarter of this
ENCODINGS = ["utf-8", "cp1252"]  # tried in this order, after any byte order mark
DEEPEST_KEY = 32
_KEY = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""

opened: set[Path] = set()  # every input read so far, which no output may replace


def own_file(written: str | os.PathLike[str], folder: Path = Path()) -> Path | None:
    """Return the user's file at this path, whose `.toml` may be left off."""
    path = folder / os.path.expanduser(written)
    return next(filter(os.path.isfile, (path, Path(f"{path}.toml"))), None)


def bundled_files(*patterns: str) -> dict[str, Path]:
    """Return the files that come with the package and match these patterns, by their stems."""
    folder = Path(str(files("warbalance.rosters")))
    return {path.stem: path for path in sorted(path for pattern in patterns for path in folder.glob(pattern))}


def read_bytes(path: Path, largest: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(largest + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    if len(content) > largest:
        raise InputError(f"{path}: the file is too large: the limit is {largest // 1024:,} KB.")
    opened.add(path.resolve())
    return content


def read_text(path: Path, largest: int = LARGEST_FILE) -> str:
    decoded = UnicodeDammit(read_bytes(path, largest) or b"\n", user_encodings=ENCODINGS)
    text = decoded.unicode_markup or ""
    if decoded.original_encoding not in (*ENCODINGS, "utf-16le", "utf-16be") or "\0" in text:
        raise InputError(f"{path}: this is not a text file in UTF-8, UTF-16 or Windows-1252. Save it in UTF-8.")
    return re.sub(r"\r\n?", "\n", text)


def read_toml(path: Path, largest: int = LARGEST_FILE) -> dict[str, Any]:
    content = read_text(path, largest).replace("\u00a0", " ")  # text pasted from a page has no-break spaces
    if re.search(rf"(?m)(?:^|[{{,])[ \t\[]*+(?:{_KEY}\.){{{DEEPEST_KEY}}}", content):  # tomllib takes quadratic memory
        raise InputError(f"{path}: its keys are nested too deeply: the limit is {DEEPEST_KEY} levels.")
    try:
        return tomllib.loads(content)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}. {_advice(content, str(error))}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: it holds a number too long, or lists nested too deeply, to read.") from None


def with_plus_signs(path: Path, table: dict[str, Any], keys: Collection[str]) -> dict[str, Any]:
    """Put back the sign that TOML drops from a bare `+1`, under the keys where it means an addition."""
    if not re.search(r"[\[,=\s]\+[0-9]", content := read_text(path)):
        return table
    import tomlkit

    written = tomlkit.parse(content.replace("\u00a0", " "))
    return table | {key: _signed(written[key]) for key in table if normalized(key) in keys}


def _signed(item: Any) -> Any:
    if isinstance(item, Mapping):
        return {key: _signed(inner) for key, inner in item.items()}
    if isinstance(item, list):
        return list(map(_signed, item))
    if isinstance(item, bool):
        return item
    return item.as_string() if item.as_string().startswith("+") else item.unwrap()


def _advice(content: str, complaint: str) -> str:
    """Return the offending line, and the fix for the slips that people most often make in TOML."""
    place = re.search(r"at line (\d+)", complaint)
    line = content.split("\n")[int(place[1]) - 1].strip() if place else content.strip().rpartition("\n")[2]
    shown = f"The line is {quoted(line)}."
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return f'{shown} Use straight quotes ("), not curly ones.'
    if line.startswith("```"):
        return f"{shown} Remove the lines of backticks."
    if "twice" in complaint or "overwrite" in complaint:
        return f"{shown} A key stands once in a table, and each figure starts with [[figures]], in double brackets."
    if bare := re.fullmatch(r"([\w-]+)\s*[=:]\s*([\w+-][^\"'#]*?)\s*(#.*)?", line):
        mended = f'{bare[1]} = "{bare[2]}"'
        return f"{shown} Write it as {quoted(mended)}."
    return shown
