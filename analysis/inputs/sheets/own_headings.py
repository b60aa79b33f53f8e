"""Headings that show a column to be the designer's own, such as Notes, Image or Price."""

import re

_NOTES = """
note notes comment comments remark remarks description desc flavor flavour text lore background bio story quote idea
ideas todo changed changes history status image images img picture pic photo art artist icon file url link source
"""
_BOOKKEEPING = """
id index row order sort no nr num number code sku ref set wave series issue page volume year date version rev revision
price cost costs value worth points pts point budget total sum avg average mean rating score rank tier level rarity
threat priority age height weight size scale base owned own have need needed stock painted printed assembled shelf box
win wins won loss losses lost draws games played playtest playtests tests kills xp drafted fair
old was previous original kos country mount slot chapter round weapon weapons
"""
_OWN_WORDS = frozenset((_NOTES + _BOOKKEEPING).split())


def is_note_heading(heading: str) -> bool:
    return not words_in(heading).isdisjoint(_NOTES.split())


def is_own_heading(heading: str) -> bool:
    return not words_in(heading).isdisjoint(_OWN_WORDS)


def is_own_word(heading: str) -> bool:
    """Kills is no slip for Skills."""
    return heading.lower() in _OWN_WORDS


def is_set_aside(heading: str) -> bool:
    """Whether its brackets say that it is not for play, as in `Powers (ideas)`."""
    return bool(re.search(r"(?i)[(\[] *(old|was|previous|original|ideas?|owned|notes?|unused|todo) *[)\]]", heading))


def words_in(heading: str) -> set[str]:
    return set(re.findall("[a-z]+", heading.lower()))
