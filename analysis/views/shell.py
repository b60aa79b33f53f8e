"""Write a command as a user would type it, whether into sh, cmd.exe or PowerShell."""

import os
import re
import shlex
from collections.abc import Iterable
from subprocess import list2cmdline

_PLAIN = re.compile(r"[\w+=:./-]+")
_LIVE_IN_QUOTES = re.compile(r"""["$`!%\n\u201c-\u201e]|\\\\|\\$""")  # some shell still acts on these


def command_line(words: Iterable[str], windows: bool = os.name == "nt") -> str:
    """Join the words, with double quotes where they serve: they suit every shell, so a shared command runs anywhere."""
    return " ".join(_quoted(word, windows) for word in words)


def _quoted(word: str, windows: bool) -> str:
    if _PLAIN.fullmatch(word):
        return word
    if not _LIVE_IN_QUOTES.search(word):
        return f'"{word}"'
    # A space makes list2cmdline put quotes round a word.
    return '"' + list2cmdline([f" {word}"])[2:] if windows else shlex.quote(word)
