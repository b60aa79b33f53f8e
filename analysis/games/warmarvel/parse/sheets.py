"""A WarMarvel sheet has a row for each figure. This module turns those rows into the keys of a roster."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from simcore.warmarvel.model.figures import LeadershipSkill
from simcore.warmarvel.skills import RULES, Skill

from ....inputs.cells import Cell
from ....inputs.errors import InputError, read_each
from ....inputs.sheets.headings import NOT_TICKS, NOTHING, OWN, TEAM_KEYS, TICKS, Layout, Notation, Record, agreed
from ....inputs.values import can_read, normalized, quoted
from . import modifiers, notation, phrases, power_hints
from .skills import phrase

_ABILITIES = ("dexterity", "strength", "armor", "willpower")
_OPTIONAL = ("health", "movement", "leadership", "count")
_LISTS = ("skills", "weaknesses")
_RANGE = "range"
# A column may hold one kind of skill, as Blast holds 6D, or one of its options, as Blast range holds 8.
_HEADS = {
    head: [spelling for spelling, its_head in (phrases.KINDS | phrases.POWERS).items() if its_head == head]
    for head in map(str, phrases.HEADS.values())
}
_HEADS["Actions"] = []  # a column called Action is a list of things to do
_OPTIONS = {
    f"{kind} {option}": (str(kind), option)
    for kind, rule in RULES.items()
    for option in rule.options
    if rule.printable and option != "after move"
}
_HEADS["Immune"] += ["Immune to", "Immunities"]
_HEADS["Regenerate"] += ["Regen"]
_FLYING = ("Fly", "Flies", "Flying", "Flight", "Flier", "Flyer")
_TELEPORTING = ("Teleport", "Teleports", "Teleporter", "Teleportation")
_TELLING_WORDS = (*phrases.KINDS, *phrases.POWERS, *LeadershipSkill, *_FLYING, *_TELEPORTING)
# A quick test that most notes fail, before the work of reading them.
_MAY_BE_NOTATION = re.compile("(?i)[0-9] ?[(]?[dft]|" + "|".join(re.escape(word[:3]) for word in _TELLING_WORDS))


def _figures(records: Sequence[Record], has_catalog: bool) -> list[dict[str, Any]]:
    return read_each(lambda rows: _figure(rows, has_catalog), _by_figure(records))


def _by_figure(records: Sequence[Record]) -> list[list[Record]]:
    """A figure goes on in the rows that its merged name covers, and in nameless rows with nothing but more skills."""
    figures: list[list[Record]] = []
    for record in records:
        only_lists = record.typed().keys() <= {*_LISTS, *TEAM_KEYS} and not record.after_gap
        if not record["name"] and not record.typed().keys() - TEAM_KEYS:
            continue  # a blank row that merged cells run across
        if figures and ("name" in record.from_above or (only_lists and not record["name"])):
            figures[-1].append(record)
        else:
            figures.append([record])
    return figures


def _figure(rows: Sequence[Record], has_catalog: bool) -> dict[str, Any]:
    given = {key: cell for key in (*_ABILITIES, *_OPTIONAL) if (cell := agreed(rows, key))}
    if not has_catalog and not given.keys() & _ABILITIES:
        fix = f"Fill it in or, if it is a note, start it with {quoted(OWN + ' ')}."
        raise InputError(f"{rows[0].place}: this row has no abilities. {fix}")
    figure = {"name": rows[0]["name"], **({} if has_catalog else {key: rows[0][key] for key in _ABILITIES}), **given}
    if normalized(figure.get("leadership", "")) in NOTHING:
        figure.pop("leadership", None)
    in_columns = list(_skills_in_columns(rows))
    if in_columns and not given.keys() >= set(_ABILITIES) and not any(row["skills"] for row in rows) and has_catalog:
        fix = "List all that it is to have in a column called Skills."
        raise InputError(f"{in_columns[0].place}: this would replace every skill that the catalogue gives. {fix}")
    skills = _with_range([*_entries(rows, "skills"), *in_columns], agreed(rows, _RANGE))
    for key, entries in {"skills": skills, "weaknesses": _entries(rows, "weaknesses")}.items():
        for entry in entries:
            figure[key] = _added(figure[key], entry) if key in figure else entry
    return figure


def _added(entries: Cell, entry: Cell) -> Cell:
    is_new_place = entry.place not in entries.place
    return entries.joined(entry, "\n") if is_new_place else Cell.at(entries.place, f"{entries}\n{entry}")


def _entries(rows: Sequence[Record], key: str) -> list[Cell]:
    """Return a list's entries. Those in a cell that is merged down the figure's rows count once."""
    entries: list[Cell] = []
    for row in rows:
        earlier = list(entries)
        entries += [Cell.at(row[key].place, entry) for entry in phrases.phrases_in(row[key]) if entry not in earlier]
    return entries


def _skills_in_columns(rows: Sequence[Record]) -> Iterator[Cell]:
    """Yield the phrases that columns such as Blast and Blast range make."""
    cells = ((key, cell) for row in rows for key, cell in row.cells.items() if key in _HEADS or key in _OPTIONS)
    used = {key for key, cell in cells if normalized(cell) not in (*NOTHING, "0d")}
    for head in _HEADS if used else ():
        options = {
            option: cell
            for key, (kind, option) in _OPTIONS.items()
            if kind == head and key in used
            if (cell := agreed(rows, key))
        }
        cell = agreed(rows, head) if head in used else None
        if cell and normalized(cell) not in NOT_TICKS:
            words = "".join(f" {option} {value}" for option, value in options.items())
            yield from (Cell.at(cell.place, _phrase(head, entry) + words) for entry in phrases.phrases_in(cell))
        elif stray := next((each for each in options.values() if normalized(each) not in NOT_TICKS), None):
            raise InputError(f"{stray.place}: no column called {head} gives this figure one. Write it in the phrase.")


def _phrase(head: str, written: str) -> str:
    label, words = phrases.split(written)
    if phrases.head_length(words) and phrases.take_head(words) == head:
        return written
    if normalized(written) in TICKS and (written != "1" or can_read(phrase, head)):
        return head
    return f"{label}: {head} {written.partition(':')[2]}" if label else f"{head} {written}"


def _with_range(skills: list[Cell], areas: Cell | None) -> list[Cell]:
    """A column called Range gives the range of the figure's attacks that would otherwise have the default."""
    if areas is None or normalized(areas) in NOT_TICKS or not all(can_read(phrase, each) for each in skills):
        return skills
    read = {written: skill for written in skills if isinstance(skill := phrase(written), Skill)}
    ranged = [written for written, skill in read.items() if skill.range is None and skill.rule.range is None]
    if not ranged and areas not in (str(skill.range) for skill in read.values()):
        fix = f'Leave the cell empty, or write "range {areas}" in the skill that it is for.'
        raise InputError(f"{areas.place}: this figure has no ranged attack that lacks a range. {fix}")
    return [Cell.at(areas.place, f"{each} range {areas}") if each in ranged else each for each in skills]


def _notation_of(text: str) -> Notation | None:
    if not _MAY_BE_NOTATION.search(text):
        return None
    if text.lstrip("+-")[:1].isdigit():
        if can_read(notation.pool, text.lstrip("+-")):
            return Notation("dexterity", "dice pools")
        if text.rstrip(")")[-1:] in "fFtT" and can_read(notation.movement, text):
            return Notation("movement", "movements")
    entries = [entry.strip() for entry in re.split(r"[;,\n]", text[: 20 * phrases.LONGEST_SKILL])]
    if skills := [entry for entry in entries if phrases.starts_as_skill(entry) and can_read(phrase, entry)]:
        has_rank = any(re.search("[0-9]", each) and ":" not in each for each in skills)
        return Notation("skills", "skills", has_rank and len(skills) == len(list(filter(None, entries))))
    if re.search(r"(?i)\+ ?[0-9]+d", text) and can_read(modifiers.weaknesses, text):
        return Notation("weaknesses", "weaknesses")
    if re.match(r"(?i)([^\W\d]+:? ){1,4}[0-9]{1,2}d\b(?! ?-? ?print)", text):
        return Notation("attack", "words with dice pools")
    if normalized(text) in map(normalized, (*_FLYING, *_TELEPORTING)):
        return Notation("gait", "ways to move")
    if normalized(text).startswith(tuple(map(normalized, LeadershipSkill))) and can_read(modifiers.leadership, text):
        return Notation("leadership", "leadership skills")
    return None


LAYOUT = Layout(
    "warmarvel",
    columns={
        "dexterity": ("dex",),
        "strength": ("str",),
        "armor": ("ac", "armour", "armor class", "armour class"),
        "willpower": ("will",),
        "health": ("hp", "hit points", "health points"),
        "movement": ("move",),
        "skills": ("skill", "powers", "abilities", "skills and powers", "skills/powers", "powers/skills"),
        "weaknesses": ("weakness",),
        "leadership": ("leadership skill", "leader skill"),
        "leader": ("is leader", "team leader"),
    },
    stand_ins={
        "health": (
            "life",
            "lives",
            "life points",
            "wounds",
            "wound points",
            "body",
            "body points",
            "hits",
            "hearts",
            "vitality",
            "stamina",
            "endurance",
            "hlth",
        ),
        "movement": ("speed", "spd", "mv", "mov", "mvt", "mvmt", "pace"),
        "willpower": ("wp",),
        "leader": ("leads", "captain", "commander"),
        "skills": (
            *("power", "ability", "special", "specials", "special rules", "special ability", "special abilities"),
            *("superpower", "superpowers", "attack", "attacks", "weapon", "weapons", "trait", "traits", "talents"),
        ),
        "weaknesses": (
            "weak",
            "weak to",
            "weak against",
            "vulnerable to",
            "vulnerability",
            "vulnerabilities",
            "vulnerable",
        ),
    },
    required=[_ABILITIES],
    figures=_figures,
    notation_of=_notation_of,
    lists=_LISTS,
    entries={
        **{
            head: [f"{each} {word}" for each in spellings for word in ("", "rank", "dice")]
            for head, spellings in _HEADS.items()
        },
        **{key: [f"{kind} rng"] if option == _RANGE else [] for key, (kind, option) in _OPTIONS.items()},
        _RANGE: ("rng", "distance", "attack range", "max range"),
    },
    beside={key: key for key in _LISTS},
    numbers=("health", "movement"),
    elsewhere={
        **{
            recipe.power: f"Write it as a skill, such as {recipe.offer(recipe.power)}."
            for recipe in power_hints.RECIPES
            if recipe.key == "skills"
        },
        **dict.fromkeys(_FLYING, "Write 4F under Move for a flier."),
        **dict.fromkeys(_TELEPORTING, "Write 5T under Move to teleport."),
        **dict.fromkeys(("Radius", "Uses", "Recharge", "Pierce", "Damage type"), "Write it in the skill's phrase."),
        **dict.fromkeys(("Weak", "Weakness"), 'Write "fire +1D" in a column called Weaknesses.'),
        "Immune": 'Write it as a skill, such as "Immune fire".',
        "Pips": "Write pips with their dice, as in 3D+1.",
        **{skill: f"Write {skill} in a column called Leadership." for skill in LeadershipSkill if skill != "Special"},
    },
)
