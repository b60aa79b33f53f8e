"""These functions turn a tactic as a user gives it (a name, a file or Python code) into one that can be played."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from simcore.contract import AnyGame, Team
from simcore.scripts import ENEMY, Chance, CustomTactic, Group, Line, PythonTactic, Script, is_called

from ..inputs.errors import Faults, InputError, located
from ..inputs.files import own_file
from ..inputs.scripts import NamedFigure, ScriptFile, bundled_scripts, read_chance
from ..inputs.values import hint, normalized, quoted, value_of
from ..views.checksums import short_hash

TacticLike: TypeAlias = str | os.PathLike[str] | Callable[..., Any]
Tactics: TypeAlias = TacticLike | Sequence[TacticLike] | None

SLOPPY, USUAL_SLOPPINESS = "sloppy", 0.2


def tactics_in(given: Tactics) -> list[TacticLike]:
    if given is None or given == "":
        return []
    return list(given) if isinstance(given, Sequence) and not isinstance(given, str) else [given]


def read_tactics(game: AnyGame, given: Tactics, teams: Sequence[Team]) -> tuple[str, ...]:
    """Return a tactic for each team."""
    asked = tactics_in(given) or [game.tactics[0]]
    if len(asked) not in (1, len(teams)):
        raise InputError(f"{len(asked)} tactics for {len(teams)} teams. Give one for all, or one for each in order.")
    asked *= len(teams) // len(asked)
    faults, tactics = Faults(), list[str]()
    for place, one in enumerate(asked):
        with faults.at():
            if one in asked[:place]:
                tactics += tactics[asked.index(one) :][:1]
                continue
            tactic, named = _read(game, one)
            _check_names(named, [team for team, its in zip(teams, asked, strict=True) if its == one], teams)
            tactics.append(_named_apart(game, tactic, tactics))
    faults.raise_any()
    return tuple(tactics)


def every_tactic(game: AnyGame) -> list[str]:
    """Return the tactics that come with the game, the default first."""
    sloppy = [_sloppy(game, SLOPPY)] if "engage" in game.vocabulary.verbs else []
    scripts = [ScriptFile(path, game).script for path in bundled_scripts(game.name).values()]
    return [*game.tactics, *scripts, *sloppy]


def tactics_record(tactics: Sequence[str]) -> dict[str, Any]:
    """Return a result's keys for its tactics. A script is recorded by what it says, not by where it is kept."""
    hashes = {str(each): _hash(each) for each in tactics if isinstance(each, Script)}
    return {"tactics": list(map(str, tactics))} | ({"tactic_hashes": hashes} if hashes else {})


def tactic_words(game: AnyGame, given: Tactics) -> list[str] | None:
    """Return the tactics as a shell would give them, or None if one was made in Python."""
    asked = tactics_in(given)
    if any(callable(each) or (isinstance(each, CustomTactic) and each not in every_tactic(game)) for each in asked):
        return None
    words = [str(each) for each in asked]
    return words if len(set(words)) > 1 else words[:1]


def tactic_file(game: AnyGame, given: str | os.PathLike[str]) -> Path | None:
    """Return the user's file that this means, or None for a tactic that comes with the game.

    A name comes before a file, which can always be given as `./rush.toml`.
    """
    word, names = normalized(given), [*game.tactics, *bundled_scripts(game.name), SLOPPY]
    if word in map(normalized, names) or word.partition(":")[0] == SLOPPY:
        return None
    if found := own_file(given):
        return found
    raise InputError(f"unknown tactic {quoted(os.fspath(given))}: it is no file either. {hint(given, names)}")


def _read(game: AnyGame, given: TacticLike) -> tuple[str, list[NamedFigure]]:
    if isinstance(given, CustomTactic):
        return given, []
    if callable(given):
        return PythonTactic(getattr(given, "__name__", type(given).__name__).strip("<>"), given), []
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{quoted(given)} is not a tactic. Give a name, a file or a function.")
    if path := tactic_file(game, given):
        file = ScriptFile(path, game)
        return file.script, file.named
    if normalized(given) in game.tactics:
        return normalized(given), []
    bundled = value_of(bundled_scripts(game.name), given)
    return ScriptFile(bundled, game).script if bundled else _sloppy(game, str(given)), []


def _sloppy(game: AnyGame, written: str) -> Script:
    """Return the best tactic, but with some of its actions spent on a random enemy."""
    _, given, rate = written.partition(":")
    with located(quoted(written)):
        chance = read_chance(rate) if given else USUAL_SLOPPINESS
    line = Line("engage", Group(ENEMY, ("random",)), (Chance(chance),))
    name = SLOPPY if chance == USUAL_SLOPPINESS else f"{SLOPPY}:{chance:g}"
    return Script(name, [line], game.tactics[0], [f"when chance {100 * chance:g}%, engage random enemy"])


def _named_apart(game: AnyGame, tactic: str, earlier: Sequence[str]) -> str:
    """Rename a tactic whose name is taken, since results tell tactics apart by name."""
    if isinstance(tactic, CustomTactic):
        for other in [*every_tactic(game), *earlier]:
            if str(other) == str(tactic) and other != tactic:
                mark = _hash(tactic)[:4] if isinstance(tactic, Script) else len(earlier) + 1
                return tactic.renamed(f"{tactic} ({mark})")
    return tactic


def _hash(script: Script) -> str:
    return short_hash([script.lines, script.otherwise])


def _check_names(named: Sequence[NamedFigure], players: Sequence[Team], everyone: Sequence[Team]) -> None:
    faults = Faults()
    for name, where, side in named:
        figures = [figure.name for team in (everyone if side == ENEMY else players) for figure in team.figures]
        if not any(is_called(figure, [name]) for figure in figures):
            whose = "in this fight" if side == ENEMY else "that plays this tactic"
            faults.add(where, f"no figure {whose} is called {quoted(name)}. {hint(name, figures)}")
    faults.raise_any()
