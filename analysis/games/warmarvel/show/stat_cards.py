"""A team's cards put its skills, powers and leadership in plain words, for players to print and take to the table."""

from simcore.warmarvel.model.figures import Figure, Gait, Leadership, LeadershipSkill, Team
from simcore.warmarvel.model.powers import Actions, Boost, Condition, Immune, Power, Regenerate, When
from simcore.warmarvel.model.settings import Settings
from simcore.warmarvel.skills import AREAS, DAMAGING, DEFAULT_PUSH, Ability, Boostable, Effect, Kind, Skill

from ....views.document import Card, Cards, Entry
from ....views.formatting import counted

_ROLLS = {Boostable.HIT: "rolls to hit", Boostable.DODGE: "rolls to dodge", Boostable.DAMAGE: "damage rolls"}
_SNEAK = "Once for each enemy, just before an attack, roll {rank} against its best of {}. Win, and the attack hits."
_DEFENCES = {
    Kind.SNEAK: _SNEAK.replace("{}", "Willpower, Danger Sense and Tracking"),
    Kind.TELEPORT_ATTACK: _SNEAK.replace("{}", "Willpower and Danger Sense"),
    Kind.CONFUSE: "May roll {rank} in place of its usual defence against an attack, but not against damage or a sneak.",
    Kind.DANGER_SENSE: "May roll {rank} to notice a Sneak or a Teleport Attack.",
    Kind.TRACKING: "May roll {rank} to notice a Sneak.",
    Kind.IMMOVABLE: "May roll {rank} in place of Strength against being pushed.",
}
_WHOM = {"self": "its own", "allies": "its friends'", "team": "its own and its friends'", "enemies": "enemies'"}
_LEADERSHIP = {
    LeadershipSkill.MORALE: "Teammates with less Willpower get +1D Willpower.",
    LeadershipSkill.INITIATIVE: "Its team goes first.",
    LeadershipSkill.STRIKE_TEAM: "Knocked-out enemies cannot be helped up.",
    LeadershipSkill.SUBTERFUGE: "Everyone on its team gains Sneak 1D, or +1D on the Sneak it has.",
    LeadershipSkill.MASS_ASSAULT: "Teammates may join in one attack: the best pool, +1 pip for each die of the others.",
}
_GAITS = {Gait.WALK: "Move", Gait.FLY: "Fly", Gait.TELEPORT: "Teleport"}


def stat_cards(team: Team) -> Cards:
    return Cards([_card(figure, team, place == team.leader) for place, figure in enumerate(team.figures)])


def _card(figure: Figure, team: Team, leads: bool) -> Card:
    stats = [(ability.title(), str(figure.ability(ability))) for ability in Ability]
    entries = [Entry(_title(each), _skill_words(each, figure), each.uses or 0) for each in figure.skills]
    entries += [Entry(_title(each), _power_words(each)) for each in figure.powers]
    entries += [
        Entry(f"Weak to {each.tag}", f"{each.extra.signed} to {each.tag} damage against it.")
        for each in figure.weaknesses
    ]
    if figure.leadership:
        title = f"{'Leads with' if leads else 'If it leads,'} {figure.leadership.skill}"
        entries.append(Entry(title, _leadership_words(figure.leadership)))
    return Card(
        figure.name,
        f"{team.name}, leader" if leads else team.name,
        [*stats, (_GAITS[figure.gait], str(figure.movement))],
        entries,
        boxes=[str(health) for health in range(figure.health, 0, -1)],
        boxes_note="Health: wounded at 1, knocked out at 0, dead below.",
    )


def _title(printed: Skill | Power) -> str:
    kind = printed.kind if isinstance(printed, Skill) else type(printed).__name__
    return f"{printed.label} ({kind})" if printed.label and isinstance(printed, Skill) else printed.label or kind


def _skill_words(skill: Skill, figure: Figure) -> str:
    rank, areas = figure.rank(skill), skill.range_under(Settings())
    if skill.kind is Kind.IMMOVABLE and skill.rank is None:
        return "Cannot be pushed."
    if skill.rule.effect is None:
        return _DEFENCES[skill.kind].format(rank=rank)
    if skill.kind is Kind.HEAL:
        return f"It, or a standing friend {_near(areas)}, regains up to {rank.pips} health."
    ability, against = skill.hits_with, skill.dodged_with.title()
    roll = f"{ability.title()} {figure.ability(ability)}" if ability else str(rank)
    pierced = f" less {skill.pierce}" if skill.pierce else ""
    deals = skill.rule.effect in DAMAGING
    sentences = [
        f"{_victims(skill, areas)}: roll {roll} against {against}{'' if deals else pierced}.",
        f"A hit deals {rank} against {skill.rule.resist.title()}{pierced}." if deals else _result(skill, figure),
        skill.tag and f"Counts as {skill.tag}.",
        skill.after_move and "May move first, in the same action.",
        skill.recharge and f"Then rests for {counted(skill.recharge, 'turn')}.",
        skill.uses and f"{counted(skill.uses, 'use')} a battle.",
    ]
    return " ".join(each for each in sentences if isinstance(each, str))


def _power_words(power: Power) -> str:
    match power:
        case Boost():
            return _boost(power)
        case Regenerate(amount=amount, revives=revives):
            once = " Once, in place of being helped, this gets it up from 0." if revives else ""
            return f"Regains up to {amount} health as its turn starts.{once}"
        case Immune(to="help"):
            return "Cannot be helped up."
        case Immune(to="wounded", when=when):
            return f"Takes no penalty for being wounded{_while(when)}."
        case Immune(to=to, when=when):
            return f"{to[0].upper()}{to[1:]} attacks do nothing to it{_while(when)}."
        case Actions(count=count):
            return f"Takes {counted(count, 'action')} a turn."
    return "Played by the designer's own rule. No simulated result counts it."


def _leadership_words(leadership: Leadership) -> str:
    clauses = ", ".join(map(str, leadership.modifiers))
    return _LEADERSHIP.get(leadership.skill) or f"{clauses[0].upper()}{clauses[1:]}."


def _near(areas: int) -> str:
    return f"within {counted(areas, 'area')}" if areas else "in its area"


def _victims(skill: Skill, areas: int) -> str:
    where = "in its area, flying or not" if skill.kind is Kind.REACH and not areas else _near(areas)
    if skill.effect in AREAS:
        return f"An enemy {where}, and every enemy {f'{_near(skill.radius)} of' if skill.radius else 'with'} it"
    return f"Up to {skill.targets} enemies {where}, each" if (skill.targets or 1) > 1 else f"An enemy {where}"


def _result(skill: Skill, figure: Figure) -> str:
    match skill.rule.effect:
        case Effect.KNOCK_OUT:
            return "A hit knocks it out."
        case Effect.HOLD:
            alone = ", and needs no holder" if skill.lasts == "escape" else ""
            return f"A hit holds it until its Strength beats {figure.rank(skill)}{alone}."
        case Effect.PUSH:
            return f"A hit pushes it {counted(skill.distance or DEFAULT_PUSH, 'area')} away."
    assert skill.stat and skill.rank and isinstance(skill.lasts, int)
    drained = f" {figure.name} gains as much, for as long." if skill.drain else ""
    return f"A hit gives {skill.rank.signed} to its {_stat(skill.stat)} for {counted(skill.lasts, 'turn')}.{drained}"


def _boost(boost: Boost) -> str:
    words = f"{boost.change.signed} to {_WHOM[boost.on]} {_stat(boost.stat)}"
    words += "" if boost.within is None else f" {_near(boost.within)}"
    words += f", in {boost.against} attacks" if boost.against else ""
    words += ", for each health that it has lost" if boost.per_wound else ""
    return f"{words}{_while(boost.when)}."


def _stat(stat: Ability | Boostable) -> str:
    return _ROLLS[stat] if isinstance(stat, Boostable) else stat.title()


def _while(when: When | None) -> str:
    if when is None:
        return ""
    state = "its last action was an attack" if when.condition is Condition.ATTACKING else f"it is {when.condition}"
    return f", {'while' if when.holds else 'unless'} {state}"
