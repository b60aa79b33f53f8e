from collections.abc import Sequence

from ..views.formatting import counted, margin
from .outcomes import Outcomes


def as_fair(fairest: Outcomes, others: Sequence[Outcomes], noun: str) -> str:
    """The sentence, after a space, that says how many others could be the fairest. It is empty if none could."""
    level = sum(each.may_be_as_even_as(fairest) for each in others)
    return f" {counted(level, f'other {noun}')} may be as fair or fairer." if level else ""


def margin_note(cells: Sequence[Outcomes]) -> str:
    """What a matrix has no room to say in its cells."""
    stalled = sum(each.stalled for each in cells)
    stalemates = f" Stalemates, which often have no winner: {stalled:,} of {len(cells):,}." if stalled else ""
    battles = counted(min(each.battles for each in cells), "battle")
    within = margin([each.scores[0] for each in cells])
    return f"In percent, to {within} or better, from at least {battles} a cell.{stalemates}"
