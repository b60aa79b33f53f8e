"""Which pool each roll uses: what is printed, plus every modifier, and then floored."""

from typing import NamedTuple

WOUNDED_ROLLS = {
    "own_action": {"hit", "sneak", "escape", "damage"},
    "opposed_rolls": {"hit", "dodge", "sneak", "notice", "escape", "hold"},
    "every_roll": {"hit", "dodge", "sneak", "notice", "escape", "hold", "damage", "resist"},
}
HITS_WITH_RANK = ("KO", "Grapple", "Move Opponent")


class Pool(NamedTuple):
    dice: int = 0
    pips: int = 0

    def plus(self, *others):
        return Pool(self.dice + sum(each.dice for each in others), self.pips + sum(each.pips for each in others))


def mean(pool):
    return 3.5 * pool.dice + pool.pips


def merit(pool):
    return mean(pool), pool.dice


def ability(table, piece, name):
    pool = Pool().plus(getattr(piece.printed, name), *table.specials(piece, name))
    table.saw("Special", table.specials(piece, name))
    inspired = name == "willpower" and table.led(piece.team, "Morale")
    if inspired and mean(piece.printed.willpower) < mean(table.leaders[piece.team].printed.willpower):
        table.saw("Morale")
        return pool.plus(Pool(1))
    return pool


def rank(table, piece, deed):
    """A skill's rank, or Strength for an attack that has none."""
    if deed.kind == "Sneak":
        subterfuge = Pool(1 if table.led(piece.team, "Subterfuge") else 0)
        table.saw("Subterfuge", subterfuge.dice)
        return subterfuge.plus(deed.option("rank", Pool()), *table.specials(piece, "Sneak"))
    printed = deed.option("rank") or ability(table, piece, "strength")
    return Pool().plus(printed, *(table.specials(piece, deed.kind) if deed.skill else ()))


def rolled(table, piece, role, pool):
    settings = table.settings
    if piece.health == 1 and role in WOUNDED_ROLLS[settings.wounds]:
        table.saw(f"wounded {role}")
        pool = pool.plus(Pool(-1) if settings.wound_penalty == "die" else Pool(0, -1))
    table.saw("dice floored", pool.dice < settings.min_dice)
    return Pool(max(pool.dice, settings.min_dice), pool.pips)


def hit(table, piece, deed, *extras):
    if deed.kind in HITS_WITH_RANK:
        pool = rank(table, piece, deed)
    else:
        pool = ability(table, piece, deed.option("with_", "willpower" if deed.kind == "Mental Blast" else "dexterity"))
    return rolled(table, piece, "hit", pool.plus(*extras))


def exposed(table, target):
    """What attacks on this figure gain to hit."""
    table.saw("attack on a held figure", target.holder)
    return Pool(1 if target.holder else 0)


def dodge(table, target, deed):
    name = deed.option("vs", "strength" if deed.kind in ("Grapple", "Move Opponent") else "dexterity")
    usual = ability(table, target, name).plus(Pool(-2 if target.holder and name == "dexterity" else 0))
    return _defence(table, target, "dodge", usual, ["Immovable"] * (deed.kind == "Move Opponent") + ["Confuse"])


def notice(table, target, sneak):
    senses = ["Danger Sense"] + ["Tracking"] * (sneak.kind == "Sneak")
    return _defence(table, target, "notice", ability(table, target, "willpower"), senses)


def _defence(table, piece, role, usual, kinds):
    """The best pool, and the skill that gave it if one beat the usual pool."""
    skills = [deed for deed in map(piece.skill, kinds) if deed and deed.option("rank")]
    choices = [(usual, None), *((rank(table, piece, deed), deed) for deed in skills)]
    return max(((rolled(table, piece, role, pool), deed) for pool, deed in choices), key=lambda each: merit(each[0]))


def damage(table, piece, deed, *extras):
    return rolled(table, piece, "damage", rank(table, piece, deed).plus(*extras))


def weakness(table, target, deed):
    extras = [each.extra for each in target.printed.weaknesses if each.tag == deed.option("tag")]
    table.saw("weakness", extras)
    return Pool().plus(*extras)


def resist(table, target, deed):
    name = "willpower" if deed.kind == "Mental Blast" else "armor"
    return rolled(table, target, "resist", ability(table, target, name))


def pooled(pools):
    """A mass assault's pool, and whose was the best: that one, plus a pip for each die in the others."""
    best = max(range(len(pools)), key=lambda member: merit(pools[member]))
    return pools[best].plus(Pool(0, sum(pool.dice for pool in pools) - pools[best].dice)), best
