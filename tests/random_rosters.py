"""Random WarMarvel teams that between them use every skill, for tests and benchmarks."""

import random
from dataclasses import replace

from simcore.dice import Pool
from simcore.warmarvel.figures import Figure, Gait, Leadership, LeadershipSkill, Modifier, Team, Weakness
from simcore.warmarvel.skills import RULES, Ability, Kind, Skill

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
