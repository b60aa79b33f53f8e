"""Each leadership skill is tried as a variant of a team that shares its dice."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from simcore.contract import AnyMatchup
from simcore.warmarvel.model.figures import Alliance, Figure, Leadership, LeadershipSkill, Side, Team, members, side_of
from simcore.warmarvel.model.leadership import gains_by_morale
from simcore.warmarvel.skills import Ability, Kind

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
