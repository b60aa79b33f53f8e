"""Random WarMarvel teams that between them use every skill, for tests and benchmarks."""

import random
from dataclasses import replace
from functools import partial

from simcore.dice import Pool
from simcore.warmarvel.model.figures import Figure, Gait, Leadership, LeadershipSkill, Modifier, Team, Weakness
from simcore.warmarvel.model.powers import Actions, Boost, Condition, Immune, Regenerate, Unsimulated, When
from simcore.warmarvel.skills import AREAS, RULES, Ability, Boostable, Effect, Kind, Skill

TAGS = ("fire", "sonic", "iron")
PRINTABLE = [kind for kind in Kind if RULES[kind].printable and kind is not Kind.AFFLICT]
WEIGHTS = [4 if kind is Kind.BLAST else 2 if kind is Kind.MELEE else 1 for kind in PRINTABLE]


def pool(rng, fewest, most):
    return Pool(rng.randint(fewest, most), rng.randint(0, 2))


def skill(rng, kind):
    tag = rng.choice((None, None, *TAGS))
    match kind:
        case Kind.BLAST:
            return Skill(kind, pool(rng, 3, 5), range=rng.choice((None, 3, 4, 5)), tag=tag)
        case Kind.MENTAL_BLAST:
            return Skill(kind, pool(rng, 3, 4), range=rng.choice((None, 2, 4)))
        case Kind.MELEE:
            return Skill(kind, pool(rng, 4, 6), tag=tag)
        case Kind.REACH:
            return Skill(kind, rng.choice((None, pool(rng, 3, 5))), range=rng.choice((None, None, 0, 2)))
        case Kind.KO:
            return Skill(kind, pool(rng, 1, 2), vs=rng.choice((None, *Ability)), range=rng.choice((None, None, 2)))
        case Kind.ATTACK_AREA:
            using, against = (rng.choice((None, None, Ability.WILLPOWER)) for _ in range(2))
            reach, radius = rng.choice((None, 0, 3, 4)), rng.choice((None, 1, 1, 2))
            return Skill(kind, pool(rng, 3, 4), with_=using, vs=against, range=reach, radius=radius, tag=tag)
        case Kind.GRAPPLE:
            return Skill(kind, pool(rng, 4, 6), range=rng.choice((None, None, 3)))
        case Kind.MOVE_OPPONENT:
            return Skill(kind, pool(rng, 4, 6), range=rng.choice((None, 3)), distance=rng.choice((None, 3, 5)))
        case Kind.HEAL:
            return Skill(kind, Pool(0, rng.randint(1, 2)), range=rng.choice((None, None, 2)))
        case Kind.IMMOVABLE:
            return Skill(kind, rng.choice((None, pool(rng, 4, 6))))
        case _:
            return Skill(kind, pool(rng, 3, 4))


def leadership(rng):
    chosen = rng.choice(list(LeadershipSkill))
    if chosen is not LeadershipSkill.SPECIAL:
        return Leadership(chosen)

    def modifier(side, sign):
        stat = rng.choice((*Ability, "health", "movement", Kind.BLAST, Kind.SNEAK, Kind.REACH, Kind.HEAL))
        whole_number = stat in ("health", "movement", Kind.HEAL)
        return Modifier(side, stat, Pool(sign) if not whole_number and rng.random() < 0.3 else Pool(0, sign))

    return Leadership(chosen, (modifier("team", +1), modifier("enemies", -1)))


def figure(rng, name):
    kinds = dict.fromkeys(rng.choices(PRINTABLE, WEIGHTS, k=rng.choice((0, 1, 1, 2, 2, 3))))
    return Figure(
        name,
        dexterity=pool(rng, 2, 4),
        strength=pool(rng, 3, 5),
        armor=pool(rng, 2, 4),
        willpower=pool(rng, 2, 4),
        health=rng.choice((3, 3, 3, 4)),
        movement=rng.randint(2, 4),
        gait=rng.choices(list(Gait), (7, 2, 1))[0],
        skills=tuple(skill(rng, kind) for kind in kinds),
        weaknesses=(Weakness(rng.choice(TAGS), Pool(rng.randint(1, 2))),) if rng.random() < 0.15 else (),
        leadership=leadership(rng),
    )


def team(seed, size=5):
    rng = random.Random(f"team {seed}")
    return Team.of(f"Team {seed}", [figure(rng, f"Figure {seed}.{n}") for n in range(size)], leader=0)


def odd_pool(rng, dice):
    return Pool(rng.choice(dice), rng.choice((-3, 0, 0, 1, 2, 7, max(dice))))


def odd_skill(rng, kind, dice, areas):
    """Its options, personal powers aside, are set however little sense they make."""
    choices = {
        "range": (0, *areas),
        "radius": areas,
        "distance": areas[1:],
        "tag": TAGS,
        "vs": Ability,
        "with": Ability,
    }
    left_out = {Kind.ATTACK_AREA: (), Kind.KO: ("with",)}.get(kind, ("with", "vs"))
    names = [name for name in RULES[kind].options if name in choices and name not in left_out]
    options = {name: rng.choice([None, *choices[name]]) for name in names}
    rank = Pool(0, rng.choice(dice) + 1) if kind is Kind.HEAL else odd_pool(rng, dice)
    ranked = RULES[kind].needs_rank or rng.random() < 0.5
    return Skill(kind, rank if ranked else None, options.pop("with", None), **options)


def odd_leadership(rng, dice):
    def modifier():
        stat, sign = rng.choice((*Ability, *Ability, *PRINTABLE, "health", "movement")), rng.choice((-1, 1))
        rolled = stat not in ("health", "movement", Kind.HEAL)
        change = Pool(sign * rng.choice(dice) * rolled, sign * rng.choice(dice))
        return Modifier(rng.choice(("team", "enemies")), stat, change)

    chosen = rng.choice((*LeadershipSkill, LeadershipSkill.SPECIAL, LeadershipSkill.MASS_ASSAULT))
    return Leadership(chosen, tuple(modifier() for _ in range(6 * (chosen is LeadershipSkill.SPECIAL))))


def odd_team(seed, size=5, dice=(0, 1, 2, 3, 4), healths=(1, 2, 3, 5), areas=(0, 1, 2, 3)):
    """A team that no designer would write: many skills, repeated attacks, twins, and numbers from these lists."""
    rng, figures = random.Random(f"odd team {seed}"), []
    for number in range(size):
        kinds = rng.choices(PRINTABLE, k=rng.randint(0, 6))
        kinds = [kind for place, kind in enumerate(kinds) if RULES[kind].effect or kind not in kinds[:place]]
        drawn = Figure(
            f"Oddity {seed}.{number}",
            *(odd_pool(rng, dice) for _ in Ability),
            health=rng.choice(healths),
            movement=rng.choice(areas),
            gait=rng.choice((*Gait, Gait.FLY)),
            skills=tuple(odd_skill(rng, kind, dice, areas) for kind in kinds),
            weaknesses=tuple(Weakness(tag, Pool(rng.choice(dice), 1)) for tag in rng.sample(TAGS, rng.randint(0, 2))),
            leadership=odd_leadership(rng, dice),
        )
        figures.append(replace(figures[-1], name=drawn.name) if figures and rng.random() < 0.15 else drawn)
    return Team.of(f"Oddities {seed}", figures, leader=rng.choice((None, *range(size), *range(size))))


limit_team = partial(odd_team, dice=(0, 1, 30, 30), healths=(1, 3, 99), areas=(0, 1, 100, 100))


def when(rng, figure):
    conditions = [each for each in Condition if each is not Condition.FLYING or figure.gait is Gait.FLY]
    return rng.choice((None, When(rng.choice(conditions), rng.random() < 0.6)))


def mark(rng):
    return rng.choice((Kind.BLAST, Kind.BRAWL, Kind.GRAPPLE, Kind.KO, Kind.CHARGE, "mental", "physical", *TAGS))


def boost(rng, figure):
    on = rng.choice(("self", "self", "self", "allies", "team", "enemies"))
    sign = -1 if on == "enemies" else 1
    return Boost(
        rng.choice((*Ability, *Boostable)),
        rng.choice((Pool(sign), Pool(sign), Pool(0, 2 * sign))),
        on,
        within=None if on == "self" else rng.choice((None, 0, 1, 2)),
        against=mark(rng) if rng.random() < 0.25 else None,
        when=when(rng, figure),
        per_wound=rng.random() < 0.2,
    )


def power(rng, figure, kind):
    if kind is Boost:
        return boost(rng, figure)
    if kind is Regenerate:
        return Regenerate(1, revives=rng.random() < 0.5)
    if kind is Immune:
        to = rng.choice((mark(rng), mark(rng), "wounded", "help"))
        return Immune(to, When(Condition.ATTACKING, holds=False) if to == "physical" else when(rng, figure))
    return Actions(2) if kind is Actions else Unsimulated(label="Time Travel")


def with_options(rng, attack):
    options = {
        "with_": rng.choice(list(Ability)),
        "vs": rng.choice(list(Ability)),
        "uses": rng.randint(1, 3),
        "recharge": rng.randint(1, 2),
        "targets": rng.randint(2, 3),
        "pierce": Pool(1, rng.randint(0, 1)),
        "after_move": True,
    }
    if attack.kind is Kind.GRAPPLE and rng.random() < 0.5:
        attack = replace(attack, lasts="escape")
    if attack.kind in (Kind.BLAST, Kind.MELEE) and rng.random() < 0.25:
        attack = replace(attack, base=rng.choice(list(Ability)), rank=Pool(1))
    if attack.effect in AREAS or (attack.kind is Kind.GRAPPLE and not attack.lasts):
        del options["targets"]
    return replace(attack, **dict(rng.sample(list(options.items()), rng.randint(0, 2))))


def affliction(rng):
    shape = {"range": rng.choice((None, 3, 5)), "radius": rng.choice((None, None, 1)), "drain": rng.random() < 0.3}
    stat = rng.choice((*Ability, *Boostable))
    return Skill(
        Kind.AFFLICT, Pool(-rng.randint(1, 2), -rng.randint(0, 1)), stat=stat, lasts=rng.randint(1, 3), **shape
    )


def hero(rng, name):
    """A figure with personal powers."""
    plain = figure(rng, name)
    skills = [*plain.skills, *([affliction(rng)] if rng.random() < 0.25 else [])]
    skills = [with_options(rng, each) if each.effect not in (None, Effect.HEAL) else each for each in skills]
    kinds = dict.fromkeys(rng.choices((Boost, Regenerate, Immune, Actions, Unsimulated), (8, 2, 3, 1, 1), k=2))
    return replace(plain, skills=tuple(skills), powers=tuple(power(rng, plain, kind) for kind in kinds))


def heroes(seed, size=5):
    rng = random.Random(f"heroes {seed}")
    return Team.of(f"Heroes {seed}", [hero(rng, f"Hero {seed}.{n}") for n in range(size)], leader=0)
