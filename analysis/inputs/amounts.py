"""Wherever a figure is changed, a value with a sign is an amount to add to the old number or pool."""

import re
from collections.abc import Sequence

from .errors import InputError
from .values import notation, quoted

AMOUNT = r"(?:([+-]? ?[0-9]{1,4}) ?d6?)? ?([+-]? ?[0-9]{1,4})?"


def is_change(value: object) -> bool:
    """Say whether this is an amount to add, such as +1, -2 or +1D, and no value in itself."""
    if isinstance(value, int):
        return value < 0
    return isinstance(value, str) and bool(re.match(r"\s*[+\u2212-] ?[0-9]", value))


def with_signs_alike(values: Sequence[object]) -> list[str]:
    """Give every change its sign. In -1, 0, 1 all three are changes, though only the first shows one."""
    texts = list(map(str, values))
    signs = {each[0] for each in texts if is_change(each)}
    if signs == {"-"}:
        return [f"+{each}" if re.fullmatch(f"(?i)(?=[0-9]){AMOUNT}", each) else each for each in texts]
    return ["+0" if signs and each == "0" else each for each in texts]


def added(value: object, amount: object, sign: int = 1) -> str:
    """Return the sum as text. A sign before the value stays, as does a letter after it, as in 4F."""
    value = value[0] if isinstance(value, tuple) else value  # a default that has been read already
    old = re.fullmatch(rf"(?i){AMOUNT}( ?\(?[a-z]?\)?)", str(value))
    change = re.fullmatch(rf"(?i){AMOUNT}", notation(amount))
    if not old or not change or not change[0]:
        raise InputError(f"{quoted(value)} cannot be changed by {quoted(amount)}. Give its new value, with no sign.")
    dice, pips = (_number(old[part]) + sign * _number(change[part]) for part in (1, 2))
    sign_kept = "+" if is_change(value) else "-"  # an amount stays an amount
    if old[1] or change[1]:
        return f"{dice:{sign_kept}}D{pips:+}" if pips else f"{dice:{sign_kept}}D"
    return f"{pips:{sign_kept}}{old[3]}"


def _number(written: str | None) -> int:
    return int((written or "0").replace(" ", ""))
