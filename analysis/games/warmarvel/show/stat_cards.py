"""A team's cards, for printing and taking to the table."""

from simcore.warmarvel.model.figures import Figure, Gait, Team
from simcore.warmarvel.model.powers import Power
from simcore.warmarvel.model.settings import Settings
from simcore.warmarvel.skills import Ability, Skill

from ....views.document import Card, Cards, Entry
from .wording import leadership_words, power_words, skill_words

_GAITS = {Gait.WALK: "Move", Gait.FLY: "Fly", Gait.TELEPORT: "Teleport"}


def stat_cards(team: Team) -> Cards:
    return Cards([_card(figure, team, place == team.leader) for place, figure in enumerate(team.figures)])


def _card(figure: Figure, team: Team, leads: bool) -> Card:
    stats = [(ability.title(), str(figure.ability(ability))) for ability in Ability]
    entries = [Entry(_title(each), skill_words(each, figure, Settings()), each.uses or 0) for each in figure.skills]
    entries += [Entry(_title(each), power_words(each)) for each in figure.powers]
    entries += [
        Entry(f"Weak to {each.tag}", f"{each.extra.signed} to {each.tag} damage against it.")
        for each in figure.weaknesses
    ]
    if figure.leadership:
        title = f"{'Leads with' if leads else 'If it leads,'} {figure.leadership.skill}"
        entries.append(Entry(title, leadership_words(figure.leadership)))
    return Card(
        figure.name,
        team.name + ", leader" * leads,
        [*stats, (_GAITS[figure.gait], str(figure.movement))],
        entries,
        boxes=[str(health) for health in range(figure.health, 0, -1)],
        boxes_note="Health: wounded at 1, knocked out at 0, dead below.",
    )


def _title(printed: Skill | Power) -> str:
    kind = printed.kind if isinstance(printed, Skill) else type(printed).__name__
    return f"{printed.label} ({kind})" if printed.label and isinstance(printed, Skill) else printed.label or kind
