"""A study's folder holds its lock, its saved jobs and the files made from them. No user's file is ever lost."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import file_digest
from itertools import count
from pathlib import Path
from typing import Any

from ...inputs.errors import InputError
from ...views.files import TEMPORARY_FILES, write_atomically
from .jobs import FORMAT

RESULTS, INDEX, REPORTS, STORE = "results.csv", "index.html", "reports", ".warbalance"


class StudyFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.reports = path / REPORTS
        self.set_aside: list[Path] = []
        self._store = path / STORE
        self._jobs = self._store / f"format-{FORMAT}"
        self._written = self._store / "written"  # an empty file for each output, named by its content's hash

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder's lock. The system frees it however its holder ends, so there is never a stale one."""
        self._claim()
        with closing(sqlite3.connect(self._store / "lock", timeout=0)) as lock:
            try:
                lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise OSError(None, f"it cannot be locked ({error})") from None
                busy = "another run is using this folder, so nothing was changed. Wait for it, or name another."
                raise InputError(f"{self.path}: {busy}") from None
            for folder in (self._store, self._jobs):
                for draft in folder.glob(TEMPORARY_FILES):
                    draft.unlink()
            yield

    def saved(self, key: str) -> dict[str, Any] | None:
        """Return a saved job, or None. One that a power cut left unfinished counts as missing."""
        try:
            job: dict[str, Any] = json.loads((self._jobs / f"{key}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return job

    def save(self, key: str, job: dict[str, Any]) -> None:
        write_atomically(self._jobs / f"{key}.json", json.dumps({"format": FORMAT, **job}).encode(), flush=False)

    def publish(self, path: Path, content: bytes | Iterable[bytes]) -> None:
        """Replace an output, unless it is the same. One that a user has changed is kept, under another name."""
        write_atomically(staged := self._store / "staged", content)
        (receipt := self._receipt(staged)).touch()
        try:
            earlier = self._receipt(path) if path.exists() else None
            if earlier == receipt:
                return
            if earlier and not earlier.exists():
                names = (path.with_stem(f"{path.stem}-yours-{number}") for number in count(1))
                self.set_aside.append(path.rename(next(name for name in names if not name.exists())))
            path.parent.mkdir(exist_ok=True)
            staged.replace(path)
        except PermissionError as error:  # on Windows, an open file cannot be replaced
            raise PermissionError(error.errno, f"{path.name} is read-only, or open in another program") from None
        finally:
            staged.unlink(missing_ok=True)

    def reported(self) -> dict[str, str | None]:
        """Return the name of each report, with the subject of its job if that was saved."""
        keys = {path.stem[:12]: path.stem for path in self._jobs.glob("*.json")}
        jobs = {path.name: self.saved(keys.get(path.stem[-12:], "")) or {} for path in self._reports()}
        return {name: job.get("subject") for name, job in jobs.items()}

    def drop_reports_but(self, wanted: Collection[str]) -> None:
        """Delete the other reports, if they were written here under those names and are unchanged since."""
        for path in self._reports():
            with suppress(PermissionError):  # it is open, and the next run will drop it
                if path.name not in wanted and self._receipt(path).exists():
                    path.unlink()

    def _reports(self) -> list[Path]:
        return sorted(path for path in self.reports.glob(f"*-{'[0-9a-f]' * 12}.html") if path.is_file())

    def _claim(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file. Name a folder for the study's results.")
        taken = [name for name in (RESULTS, INDEX) if (self.path / name).exists()]
        if taken and not self._store.exists():
            raise InputError(
                f"{self.path} has its own {taken[0]}, which is no study's. Move it, or name another folder."
            )
        for folder in (self._jobs, self._written):
            folder.mkdir(parents=True, exist_ok=True)

    def _receipt(self, path: Path) -> Path:
        with path.open("rb") as file:
            return self._written / file_digest(file, "sha256").hexdigest()
