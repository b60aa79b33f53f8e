"""Make an army's cards, for printing and taking to the table."""

from simcore.wargames.model.figures import Army, Dial, Figure

from ....views.document import Card, Cards, Entry, Table
from .roster import clicks_table, range_and_targets

REMINDERS = {
    "Aquatic": "Water does not slow it.",
    "Battle Armor": "Defense is 2 higher against shots.",
    "Battle Fury": "Cannot capture or be captured.",
    "Berserk": "Cannot shoot, capture or be captured.",
    "Bound": "Move at double speed or, starting out of contact, move and then shoot. Breaks away on 2 or more.",
    "Charge": "Move at double speed or, starting out of contact, move and then strike. Breaks away on 2 or more.",
    "Command": "Roll a die as your turn starts: a 6 is an extra action. Demoralized friends touching it heal 1.",
    "Defend": "Friends touching it may use its defense.",
    "Demoralized": "May only move, and never into contact with an enemy.",
    "Dodge": "When hit, roll a die: on 4 or more the attack misses.",
    "Flame/Lightning": "Shoot for 1 damage. If it hits, the same roll attacks everyone touching the target.",
    "Flight": "Moves over figures and terrain. Breaks away on 2 or more.",
    "Forced March": "Its movement formation moves at its speed.",
    "Healing": "Out of enemy contact, hit a touching friend to heal its damage value, or a die.",
    "Invulnerability": "Defense is 2 higher against shots, and damage 2 less. Cannot heal, capture or be captured.",
    "Limited Invisibility": "Enemies cannot pick it as the target of a ranged action.",
    "Magic Blast": "Shoot one target through anything, for a die of damage.",
    "Magic Confusion": "Shoot for no damage. If it hits, you move the target.",
    "Magic Enhancement": "Shots of friends touching it deal 1 more.",
    "Magic Freeze": "Shoot for 1 damage, then roll a die: on 4 or more the target gains an action token.",
    "Magic Healing": "Shoot a friend that no enemy touches, to heal a die.",
    "Magic Immunity": "Abilities named Magic neither harm nor help it.",
    "Magic Levitation": "Instead of moving, set a touching figure down within 10 inches. It cannot act this turn.",
    "Magic Retaliation": "Whoever damages it with an attack takes 1 damage.",
    "Necromancy": "Instead of moving, out of contact, bring back an eliminated friend with a die of damage.",
    "Nimble": "May turn for free in your turn.",
    "Pierce": "Battle Armor, Toughness and Invulnerability do not count against its shots.",
    "Pole Arm": "An enemy that moves into its front arc takes 1 damage, and that enemy's action ends.",
    "Quickness": "Moving it uses none of your actions, but it takes a token.",
    "Ram": "After it moves, each enemy touching its front arc takes 1 damage.",
    "Regeneration": "Instead of moving, heal a die less 2.",
    "Shockwave": "Shoot everyone within half range, friends too: 1 damage each, or its full damage to just one.",
    "Sneak Attack": "Enemies cannot spin to face it. Its close attacks from the rear deal double damage.",
    "Stealth": "Cannot be shot through hindering terrain.",
    "Sweep": "One close attack strikes every enemy touching its front arc.",
    "Toughness": "Attacks and abilities deal it 1 damage less.",
    "Vampirism": "Heals 1 whenever its close attack deals damage.",
    "Venom": "As your turn starts, each enemy touching its front arc takes 1 damage.",
    "Weapon Master": "Its close attack may deal a die of damage.",
}


def stat_cards(army: Army) -> Cards:
    return Cards([_card(figure, army) for figure in army.figures])


def _card(figure: Figure, army: Army) -> Card:
    about = [army.name, figure.faction, figure.rank, "mounted" if figure.mounted else ""]
    reminders = [Entry(name, REMINDERS[name]) for name in sorted(map(str, figure.abilities))]
    subtitle, tables = ", ".join(dict.fromkeys(filter(None, about))), [_dial(figure, dial) for dial in figure.dials]
    return Card(figure.name, subtitle, [("Points", str(figure.points))], reminders, tables=tables)


def _dial(figure: Figure, dial: Dial) -> Table:
    facts = f"{range_and_targets(dial).capitalize()}; arc {dial.arc:g}°."
    return clicks_table(dial, f"{dial.name}: {facts}" if len(figure.dials) > 1 else facts)
