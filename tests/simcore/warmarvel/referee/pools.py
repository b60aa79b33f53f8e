"""Which pool each roll uses: what is printed, plus every modifier, and then floored."""

from typing import NamedTuple

WOUNDED_ROLLS = {
    "own_action": {"hit", "sneak", "escape", "damage"},
    "opposed_rolls": {"hit", "dodge", "sneak", "notice", "escape", "hold"},
    "every_roll": {"hit", "dodge", "sneak", "notice", "escape", "hold", "damage", "resist"},
}
HITS_WITH_RANK = ("KO", "Grapple", "Move Opponent")
HARMLESS = (*HITS_WITH_RANK, "Afflict")  # they roll no damage


class Pool(NamedTuple):
    dice: int = 0
    pips: int = 0

    def plus(self, *others):
        return Pool(self.dice + sum(each.dice for each in others), self.pips + sum(each.pips for each in others))


def mean(pool):
    return 3.5 * pool.dice + pool.pips


def merit(pool):
    return mean(pool), pool.dice


def influence(table, piece, stat, attack=None):
    """What boosts, afflictions and drains add. `attack` is the one whose roll this is, if any."""
    pool = Pool()
    for changed, change, against, words in piece.modifiers:
        if changed == stat and (against is None or (attack and against in attack.marks)):
            table.seen.update(words)
            pool = pool.plus(Pool(*change))
    return pool


def ability(table, piece, name, attack=None):
    pool = influence(table, piece, name, attack).plus(getattr(piece.printed, name), *table.specials(piece, name))
    table.saw("Special", table.specials(piece, name))
    inspired = name == "willpower" and table.led(piece.team, "Morale")
    if inspired and mean(piece.printed.willpower) < mean(table.leaders[piece.team].printed.willpower):
        table.saw("Morale")
        return pool.plus(Pool(1))
    return pool


def rank(table, piece, deed, attack=None):
    """A skill's rank, or Strength for an attack that has none."""
    if deed.kind == "Sneak":
        subterfuge = Pool(1 if table.led(piece.team, "Subterfuge") else 0)
        table.saw("Subterfuge", subterfuge.dice)
        return subterfuge.plus(deed.option("rank", Pool()), *table.specials(piece, "Sneak"))
    base = deed.option("base", None if deed.option("rank") else "strength")
    table.saw("relative rank", deed.option("base"))
    pool = ability(table, piece, base, attack) if base else Pool()
    return pool.plus(deed.option("rank", Pool()), *(table.specials(piece, deed.kind) if deed.skill else ()))


def rolled(table, piece, role, pool):
    """`role` is None for a pool that no wound weakens."""
    settings = table.settings
    weakened = piece.health == 1 and role in WOUNDED_ROLLS[settings.wounds]
    table.saw("Immune wounded", weakened and "wounded" in piece.immunities)
    if weakened and "wounded" not in piece.immunities:
        table.saw(f"wounded {role}")
        pool = pool.plus(Pool(-1) if settings.wound_penalty == "die" else Pool(0, -1))
    table.saw("dice floored", pool.dice < settings.min_dice)
    return Pool(max(pool.dice, settings.min_dice), pool.pips)


def hit(table, piece, deed, *extras):
    if deed.kind in HITS_WITH_RANK and not deed.option("with_"):
        pool = rank(table, piece, deed, deed)
    else:
        name = deed.option("with_", "willpower" if deed.kind == "Mental Blast" else "dexterity")
        pool = ability(table, piece, name, deed)
    return rolled(table, piece, "hit", pool.plus(influence(table, piece, "hit", deed), *extras))


def exposed(table, target):
    """What attacks on this figure gain to hit."""
    table.saw("attack on a held figure", target.holder)
    return Pool(1 if target.holder else 0)


def dodge(table, target, deed):
    name = deed.option("vs", "strength" if deed.kind in ("Grapple", "Move Opponent") else "dexterity")
    usual = ability(table, target, name, deed).plus(Pool(-2 if target.holder and name == "dexterity" else 0))
    skills = ["Immovable"] * (deed.kind == "Move Opponent") + ["Confuse"]
    pool, defence = _defence(table, target, "dodge", usual, skills, influence(table, target, "dodge", deed))
    return rolled(table, target, None, pool.plus(_pierced(deed))) if deed.kind in HARMLESS else pool, defence


def _pierced(deed):
    pierce = deed.option("pierce", Pool())
    return Pool(-pierce.dice, -pierce.pips)


def notice(table, target, sneak):
    senses = ["Danger Sense"] + ["Tracking"] * (sneak.kind == "Sneak")
    return _defence(table, target, "notice", ability(table, target, "willpower"), senses, Pool())


def _defence(table, piece, role, usual, kinds, extra):
    """The best pool, and the skill that gave it if one beat the usual pool."""
    skills = [deed for deed in map(piece.skill, kinds) if deed and deed.option("rank")]
    choices = [(usual, None), *((rank(table, piece, deed), deed) for deed in skills)]
    final = [(rolled(table, piece, role, pool.plus(extra)), deed) for pool, deed in choices]
    return max(final, key=lambda each: merit(each[0]))


def damage(table, piece, deed, *extras):
    pool = rank(table, piece, deed, deed).plus(influence(table, piece, "damage", deed), *extras)
    return rolled(table, piece, "damage", pool)


def weakness(table, target, deed):
    extras = [each.extra for each in target.printed.weaknesses if each.tag in deed.marks]
    table.saw("weakness", extras)
    return Pool().plus(*extras)


def resist(table, target, deed):
    name = "willpower" if deed.kind == "Mental Blast" else "armor"
    return rolled(table, target, "resist", ability(table, target, name, deed).plus(_pierced(deed)))


def pooled(pools):
    """A mass assault's pool, and whose was the best: that one, plus a pip for each die in the others."""
    best = max(range(len(pools)), key=lambda member: merit(pools[member]))
    return pools[best].plus(Pool(0, sum(pool.dice for pool in pools) - pools[best].dice)), best
