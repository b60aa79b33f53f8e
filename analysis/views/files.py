"""Write files whole or not at all, and never replace a user's own work."""

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack, suppress
from itertools import takewhile
from pathlib import Path

from .checksums import csv_with_checksum, is_result

Destination = str | os.PathLike[str]

TEMPORARY_FILES = ".warbalance-*.part"
_BLANK_TABLE = csv_with_checksum([[]])
_NOT_A_RESULT = (
    "that would overwrite your own file, a study's, or a result that has been changed or is from version 0.1.0. "
    "Name another file, or delete this one"
)
_LOCKED = "it is read-only, or open in another program. Close it, or name another file"


def check_page_name(path: Destination) -> None:
    """Raise `ValueError` for a name under which no program would open a web page."""
    if Path(path).suffix.lower() in (".pdf", ".png", ".jpg", ".svg", ".docx", ".xlsx", ".csv"):
        raise ValueError(f"a report is a web page. Name it {Path(path).stem}.html; a browser can print it as a PDF.")


def write_result(path: Destination, content: bytes) -> None:
    """Do as `write_atomically` does, but replace only an earlier result, which is known by its checksum."""
    check_replaceable(path)
    write_atomically(path, content)


def check_replaceable(path: Destination) -> None:
    """Raise `FileExistsError` if writing here would lose a user's work, or `PermissionError` if the file is locked."""
    target = Path(path).expanduser()
    if not target.exists() or is_stream(target):
        return
    with target.open("rb") as file:
        is_blank = target.stat().st_size <= len(_BLANK_TABLE) and file.read() in (b"", _BLANK_TABLE)
        file.seek(0)
        if not is_blank and not is_result(file):
            raise FileExistsError(errno.EEXIST, _NOT_A_RESULT, os.fspath(path))
    try:
        target.open("r+b").close()  # `os.access` would pass a file that Excel has open
    except PermissionError:
        raise PermissionError(errno.EACCES, _LOCKED, os.fspath(path)) from None


def is_stream(path: Path) -> bool:
    """Say whether this is a pipe, a device or standard output, which is written to and never replaced."""
    return (path.exists() and not path.is_file()) or _redirected_to(path) is not None


def check_folder(folder: Path) -> None:
    """Raise `OSError` if no file can be made in this folder or, until it exists, in the nearest one above it."""
    nearest = next(filter(os.path.lexists, [folder.absolute(), *folder.absolute().parents]), folder)
    # In a folder that refuses it, `tempfile` tries two billion names on Windows.
    (probe := _temporary_in(nearest)).touch(exist_ok=False)
    probe.unlink()


def write_atomically(path: Destination, content: bytes | Iterable[bytes], *, flush: bool = True) -> None:
    """Write all of a file or none of it, so that a failure leaves what was there. Raises `OSError`.

    Without `flush` it is quicker, but a power cut may leave the file empty.
    """
    target = Path(path).expanduser()
    chunks = [content] if isinstance(content, bytes) else content
    if is_stream(target):
        with open(os.dup(stream) if (stream := _redirected_to(target)) else target, "wb") as file:
            file.writelines(chunks)
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = _temporary_in(target.parent)
    try:
        _fill(temporary, chunks, flush)
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


class FileSet(AbstractContextManager["FileSet"]):
    """These new files appear together when the `with` block ends. After any failure, there are none."""

    def __init__(self) -> None:
        self._temporaries: dict[Path, Path] = {}
        self._folders: list[Path] = []

    def add(self, path: Path, content: bytes) -> Path:
        """Return a hidden copy of the file. It has the same folder and suffix, so it reads as the file will."""
        for folder in reversed(list(takewhile(lambda each: not each.exists(), path.absolute().parents))):
            with suppress(FileExistsError):
                folder.mkdir()
                self._folders.append(folder)
        temporary = self._temporaries[path] = Path(f"{_temporary_in(path.parent)}{path.suffix}")
        _fill(temporary, [content], flush=True)
        return temporary

    def drop(self, path: Path) -> None:
        if path in self._temporaries:
            self._temporaries.pop(path).unlink(missing_ok=True)

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if failure is None:
                self._put_in_place()
        finally:
            for path in list(self._temporaries):
                self.drop(path)
            for folder in reversed(self._folders):
                with suppress(OSError):  # it is not empty
                    folder.rmdir()

    def _put_in_place(self) -> None:
        with ExitStack() as undo:
            for path, temporary in self._temporaries.items():
                if not has_content(path, temporary.read_bytes()):
                    path.touch(exist_ok=False)  # claims the name, since a rename would replace a file that has it
                    undo.callback(path.unlink)
                    temporary.replace(path)
            undo.pop_all()


def has_content(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content


def _temporary_in(folder: Path) -> Path:
    return folder / TEMPORARY_FILES.replace("*", os.urandom(6).hex())


def _fill(temporary: Path, chunks: Iterable[bytes], flush: bool) -> None:
    with temporary.open("wb") as file:
        file.writelines(chunks)
        if flush:
            file.flush()
            os.fsync(file.fileno())


def _redirected_to(path: Path) -> int | None:
    """Return the standard stream that the shell has sent to this file, which `/dev/stdout` then leads to."""
    for stream in (1, 2) if path.is_file() else ():
        with suppress(OSError):  # the stream is closed
            if os.path.samestat(os.fstat(stream), path.stat()):
                return stream
    return None
