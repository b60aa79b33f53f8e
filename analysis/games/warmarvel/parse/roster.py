"""A WarMarvel roster, from its keys and values to a team."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import Field

from simcore.dice import Pool
from simcore.warmarvel.model.figures import Figure, Gait, Leadership, Team, Weakness
from simcore.warmarvel.model.powers import Power
from simcore.warmarvel.skills import Ability, Skill

from ....inputs import values
from ....inputs.copy_names import copy_names
from ....inputs.errors import Faults, InputError
from ....inputs.forms import Form, read_by
from ....inputs.values import comma_list, normalized, one_of, parse_int, quoted, value_of
from ....loading.catalogues import Catalogue, catalogue_named, locate_catalogue, read_catalogue
from . import modifiers, notation, skill_list

Name = Annotated[str, read_by(values.name)]
Text = Annotated[str, read_by(values.text)]
Printed = Annotated[Pool, read_by(notation.pool), Field(examples=["3D"])]
Skills = Annotated[tuple[Skill | Power, ...], read_by(skill_list.repertoire)]


class FigureForm(Form):
    is_figure: ClassVar[bool] = True
    other_spellings: ClassVar[Mapping[str, str]] = {
        "hp": "health",
        "move": "movement",
        "powers": "skills",
        **notation.SHORT_ABILITIES,
    }

    name: Name
    dexterity: Printed
    strength: Printed
    armor: Printed
    willpower: Printed
    health: Annotated[int, read_by(parse_int, 1, notation.MOST_HEALTH)] = 3
    movement: Annotated[tuple[int, Gait], read_by(notation.movement)] = (3, Gait.WALK)
    skills: Skills = ()
    weaknesses: Annotated[tuple[Weakness, ...], read_by(modifiers.weaknesses)] = ()
    leadership: Annotated[Leadership | None, read_by(modifiers.leadership)] = None
    count: Annotated[int, read_by(parse_int, 1, notation.MOST_FIGURES)] = 1

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        if normalized(unknown_key) in ("leader", "game", "catalog"):
            return f"The team's {normalized(unknown_key)} is named at the top of the file, above the first [[figures]]."
        return super().advice(unknown_key)

    def figure(self, name: str) -> Figure:
        abilities = self.dexterity, self.strength, self.armor, self.willpower
        skills = tuple(each for each in self.skills if isinstance(each, Skill))
        powers = tuple(each for each in self.skills if isinstance(each, Power))
        return Figure(name, *abilities, self.health, *self.movement, skills, self.weaknesses, self.leadership, powers)


class TeamForm(Form):
    other_spellings: ClassVar[Mapping[str, str]] = {"catalogue": "catalog"}

    name: Annotated[Name, Field(examples=["My team"])]
    game: Text = ""
    leader: Text = ""
    catalog: Annotated[str, read_by(str)] = ""
    figures: Any = None  # read one by one, so that each fault can name its figure

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        if normalized(unknown_key) in FigureForm.model_fields:
            return "It belongs to a figure, under a [[figures]] line."
        return super().advice(unknown_key)


def read_team(roster: Mapping[str, Any], source: str, folder: Path = Path()) -> Team:
    faults = Faults()
    with faults.at(source):
        team = TeamForm.read(roster)
    with faults.at(source):
        tables = _figure_tables(value_of(roster, "figures"))
        figures, leader = _lineup(tables, value_of(roster, "leader"), _catalogue(roster, folder))
    faults.raise_any()
    return Team.of(team.name, figures, leader)


def ready(team: Team, leader: str | None) -> Team:
    if leader is not None:
        places = {figure.name: place for place, figure in enumerate(team.figures)}
        return replace(team, leader=one_of(leader, places, "leader"))
    if team.leader is None and (could_lead := [figure for figure in team.figures if figure.leadership]):
        choices = comma_list(f"{figure.name} ({figure.leadership})" for figure in could_lead)
        fix = f'Name one, as in --leader "{could_lead[0].name}".'
        raise InputError(f"{quoted(team.name)} names no leader, and several figures could lead: {choices}. {fix}")
    return team


def open_catalogue(written: str, folder: Path) -> Catalogue:
    path = locate_catalogue(written, folder, "warmarvel")
    return Catalogue(path, read_catalogue(path))


def _catalogue(roster: Mapping[str, Any], folder: Path) -> Catalogue | None:
    faults, written = Faults(), catalogue_named(roster)
    with faults.at("catalog"):
        catalogue = open_catalogue(written, folder) if written else None
    faults.raise_any()
    return catalogue


def _in_full(table: Any, name: str, catalogue: Catalogue | None) -> Any:
    """A figure of the catalogue, with any keys that the roster gives in place of its own."""
    own = FigureForm.entries(table, faults := Faults())
    if catalogue is None and own.keys() <= {"name", "count"} and name and not faults.found:
        raise InputError('it has no abilities. Write them out, or name a collection at the top with catalog = "FILE".')
    if catalogue is None or faults.found or not name or (name not in catalogue and own.keys() >= set(Ability)):
        return table
    entry = FigureForm.entries(catalogue.entry(name), faults)
    faults.raise_any()
    return FigureForm.overlaid(entry, own) | {"name": entry["name"]}


def _figure_tables(figures: object) -> Sequence[Any]:
    if not figures or not isinstance(figures, list | tuple):
        raise InputError("figures: a roster needs a list of them. Start each with [[figures]], in double brackets.")
    _check_size(len(figures))
    return [{"name": figure} if isinstance(figure, str) else figure for figure in figures]


def _check_size(figures: int) -> None:
    if figures > notation.MOST_FIGURES:
        raise InputError(f"figures: there are {figures:,}, and the limit is {notation.MOST_FIGURES} a team.")


def _lineup(tables: Sequence[Any], leader: object, catalogue: Catalogue | None) -> tuple[list[Figure], int | None]:
    """Every figure on the table, and the leader's place among them."""
    faults, forms = Faults(), []
    names = [_written_name(table) for table in tables]
    for place, (table, name) in enumerate(zip(tables, names, strict=True)):
        with faults.at(f"figure {quoted(name) if name else place + 1}"):
            if name and name.casefold() in map(str.casefold, names[:place]):
                faults.add(f"figure {quoted(name)}", "name", "it is used twice. Rename one, or give one a count.")
            forms.append(FigureForm.read(_in_full(table, name, catalogue)))
            skill_list.checked(forms[-1].figure(name))
    with faults.at():
        _check_size(sum(form.count for form in forms))
    figures, places = _counted(forms)
    with faults.at("leader"):
        # A figure with faults of its own is still a fair choice of leader.
        place_of_leader = _leader(leader, dict.fromkeys(filter(None, names), 0) | places, figures)
    faults.raise_any()
    return figures, place_of_leader


def _written_name(table: object) -> str:
    """The figure's name, if it has one fit to report its faults under."""
    with Faults().at():
        return values.name(value_of(table, "name") if isinstance(table, Mapping) else None)
    return ""


def _counted(forms: Sequence[FigureForm]) -> tuple[list[Figure], dict[str, int]]:
    """A `count` of Drone becomes Drone 1, Drone 2... Also gives each name's place: plain Drone is the first."""
    figures: list[Figure] = []
    places = {}
    for form, names in zip(forms, copy_names([(form.name, form.count) for form in forms]), strict=True):
        places[form.name] = len(figures)
        figures += map(form.figure, names)
    return figures, places | {figure.name: place for place, figure in enumerate(figures)}


def _leader(written: object, places: Mapping[str, int], figures: Sequence[Figure]) -> int | None:
    if written is not None and (name := values.text(written)):
        return one_of(name, places, "figure")
    could_lead = [place for place, figure in enumerate(figures) if figure.leadership]
    return could_lead[0] if len(could_lead) == 1 else None
