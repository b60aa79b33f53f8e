"""These are the variants of a WarMarvel matchup that questions play: other stats, leadership, boards and rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from simcore.contract import AnyMatchup
from simcore.dice import Pool
from simcore.warmarvel.action import SNEAKS
from simcore.warmarvel.model.figures import (
    Alliance,
    Figure,
    Gait,
    Leadership,
    LeadershipSkill,
    Side,
    Team,
    members,
    seated,
    side_of,
)
from simcore.warmarvel.model.leadership import gains_by_morale
from simcore.warmarvel.model.settings import Board, Settings
from simcore.warmarvel.skills import Ability, Kind

from ..adapter import EditableStat, Probe
from .parse import notation

PIPS_TO_A_DIE = 3  # pools are printed 3D, 3D+1, 3D+2, 4D
_LIMITS = {"health": range(1, notation.MOST_HEALTH + 1), "movement": range(1, notation.MOST_AREAS + 1)}


class WarMarvelEditor:
    """A figure is edited by a die, a pip, a point of health or movement, or a skill less."""

    stats = (
        *(EditableStat(str(ability), PIPS_TO_A_DIE) for ability in Ability),
        EditableStat("health"),
        EditableStat("movement", helps=False),
    )

    def shifted(self, figure: Figure, stat: str, notches: int) -> Figure | None:
        old = getattr(figure, stat)
        if stat in _LIMITS:
            return _with(figure, stat, old + notches) if old + notches in _LIMITS[stat] else None
        new = _stepped(old, notches)
        printable = min(old.dice, 1) <= new.dice <= notation.MOST_DICE and abs(new.pips) <= notation.MOST_PIPS
        return _with(figure, stat, new) if printable else None

    def shown(self, figure: Figure, stat: str) -> str:
        return f"{getattr(figure, stat)}{figure.gait if stat == 'movement' else ''}"

    def written(self, figure: Figure, stat: str, entry: Mapping[str, Any]) -> dict[str, Any]:
        shown = self.shown(figure, stat)
        return {stat: int(shown) if shown.isdigit() else shown}

    def probes(self, figure: Figure) -> Iterator[Probe]:
        for ability in Ability:
            for more, words in ((Pool(1), "+1D"), (Pool(0, 1), "+1 pip")):
                yield Probe(f"{ability} {words}", "stat", _with(figure, ability, figure.ability(ability) + more))
        for stat in _LIMITS:
            if changed := self.shifted(figure, stat, 1):
                yield Probe(f"{stat} +1", "stat", changed)
        for field, kind in {"skills": "skill", "powers": "skill", "weaknesses": "weakness"}.items():
            printed = getattr(figure, field)
            for place, each in enumerate(printed):
                words = f"without weakness {each}" if kind == "weakness" else f"without {each}"
                yield Probe(words, kind, _with(figure, field, printed[:place] + printed[place + 1 :]))

    def unique(self, figure: Figure) -> bool:
        return False

    def printed_points(self, figure: Figure) -> None:
        return None

    def regrouped(self, team: Team, figures: Sequence[Figure], leader: int | None) -> Team:
        return replace(team, figures=tuple(figures), leader=leader)


def _with(figure: Figure, field: str, value: Any) -> Figure:
    return replace(figure, **{str(field): value})


def _stepped(pool: Pool, pips: int) -> Pool:
    """Pips carry into dice, unless the designer has printed a pool that does not carry them, such as 2D+7."""
    if pool.pips in range(PIPS_TO_A_DIE):
        return Pool(*divmod(pool.dice * PIPS_TO_A_DIE + pool.pips + pips, PIPS_TO_A_DIE))
    return pool + (Pool(0, pips) if pips % PIPS_TO_A_DIE else Pool(pips // PIPS_TO_A_DIE))


COMMON_SKILLS = [skill for skill in LeadershipSkill if skill is not LeadershipSkill.SPECIAL]


class WarMarvelLeadership:
    """One figure leads in `without` and in all of `skills`, because the leader also breaks ties in acting order."""

    def without(self, team: Side) -> Side:
        return _all_led(team, None)

    def skills(self, team: Side) -> Mapping[str, Side]:
        """Allies all have the skill at once."""
        choices = {str(skill): Leadership(skill) for skill in COMMON_SKILLS} | _specials(team)
        return {name: _all_led(team, skill) for name, skill in choices.items()}

    def leaders(self, team: Side) -> Mapping[str, Side]:
        if isinstance(team, Alliance):
            return {}  # each of its teams has leaders of its own
        first_of_twins = {team.figures[place].profile: place for place in reversed(_could_lead(team))}
        places = sorted(first_of_twins.values())
        return {team.figures[place].name: _led(team, place, team.figures[place].leadership) for place in places}

    def skill_of(self, team: Team) -> str:
        return str(team.leadership and team.leadership.skill)

    def is_printed(self, team: Side, skill: str) -> bool:
        given = self.skills(team)[skill]
        printed = [members(led)[0].leadership for led in self.leaders(team).values()]
        return given == team or members(given)[0].leadership in printed

    def why_idle(self, skill: str, team: int, matchup: AnyMatchup) -> str:
        allies = members(matchup.teams[team])
        own = next((each for each in allies if each.leadership), allies[0])
        enemies = [each for place, each in enumerate(matchup.teams) if place != team]
        match skill:
            case LeadershipSkill.MORALE:
                return _why_no_morale(own, [figure for enemy in enemies for figure in enemy.figures])
            case LeadershipSkill.INITIATIVE:
                return "the team won the roll to go first anyway"
            case LeadershipSkill.STRIKE_TEAM if all(len(enemy.figures) == 1 for enemy in enemies):
                return "no enemy has a teammate to help it up"
            case LeadershipSkill.STRIKE_TEAM:
                return "no enemy was helped up anyway"
            case LeadershipSkill.SUBTERFUGE:
                return "no sneak turned a miss into a hit"
            case LeadershipSkill.MASS_ASSAULT if len(own.figures) == 1:
                return "a lone figure has nobody to join"
            case LeadershipSkill.MASS_ASSAULT if matchup.tactics[team] == "simple":
                return "the simple tactic never joins a mass assault"
            case LeadershipSkill.MASS_ASSAULT:
                return "attacking together never looked better than attacking alone"
        return "its modifiers decided no roll or move"


def _led(team: Team, leader: int, skill: Leadership | None) -> Team:
    """Only the leader keeps a skill, so that variants that play alike are equal and are played once."""
    figures = (replace(each, leadership=skill if place == leader else None) for place, each in enumerate(team.figures))
    return replace(team, figures=tuple(figures), leader=leader)


def _all_led(side: Side, skill: Leadership | None) -> Side:
    return side_of(_led(team, _likely_leader(team), skill) for team in members(side))


def _could_lead(team: Team) -> list[int]:
    return [place for place, figure in enumerate(team.figures) if figure.leadership]


def _likely_leader(team: Team) -> int:
    """Return the named leader or else, of those who could lead, the one whose Morale would reach most."""
    if team.leader is not None:
        return team.leader
    places = _could_lead(team) or range(len(team.figures))
    return max(places, key=lambda place: (team.figures[place].willpower.mean, team.figures[place].key))


def _specials(team: Side) -> dict[str, Leadership]:
    owners = {
        figure.leadership: figure.name
        for figure in team.figures
        if figure.leadership and figure.leadership.skill is LeadershipSkill.SPECIAL
    }
    return {"Special" if len(owners) == 1 else f"Special ({name})": special for special, name in owners.items()}


def _why_no_morale(team: Team, enemies: list[Figure]) -> str:
    leader = team.figures[_likely_leader(team)]
    heartened = [figure for figure in team.figures if gains_by_morale(figure, leader)]
    skills = [skill for figure in heartened for skill in figure.skills]
    attacks_with_it = any(Ability.WILLPOWER in (skill.with_, skill.rule.hit) for skill in skills)
    if not attacks_with_it and not _test_willpower(enemies):
        return "no enemy attacks Willpower"
    if not heartened:
        return f"no teammate has less Willpower than {leader.name}"
    return "the extra die of Willpower decided no roll"


def _test_willpower(enemies: Iterable[Figure]) -> bool:
    return any(
        skill.kind in (Kind.SNEAK, Kind.TELEPORT_ATTACK) or Ability.WILLPOWER in (skill.vs, skill.rule.resist)
        for enemy in enemies
        for skill in enemy.skills
    )


def resized(settings: Settings, scale: float) -> dict[str, Any]:
    sides = settings.board.width, settings.board.depth
    return {"board": Board(*(min(notation.MOST_AREAS, round(side * scale)) for side in sides))}


def why_idle(setting: str, matchup: AnyMatchup) -> str | None:
    teams = [team for team, _ in seated(matchup.teams)]
    figures = [figure for team in teams for figure in team.figures]
    skills = [skill for figure in figures for skill in figure.skills]
    kinds = {skill.kind for skill in skills}
    led_with = {team.leadership.skill for team in teams if team.leadership}
    match setting:
        case "fliers_land" if all(figure.gait is not Gait.FLY for figure in figures):
            return "nobody flies"
        case "charge_pips" if all(figure.gait is Gait.TELEPORT for figure in figures):
            return "everyone teleports, so nobody can charge"
        case "default_range" if not any(skill.range is None and skill.rule.range is None for skill in skills):
            return "no attack uses the default range"
        case "friendly_fire" if Kind.ATTACK_AREA not in kinds and all(skill.radius is None for skill in skills):
            return "nobody attacks an area"
        case "failed_sneak" if kinds.isdisjoint(SNEAKS) and LeadershipSkill.SUBTERFUGE not in led_with:
            return "nobody can sneak"
        case "leadership_lasts" if led_with <= {LeadershipSkill.INITIATIVE}:
            return "no leader has a skill that acts after set-up"
    return None
