"""Pools, skills, weaknesses and Specials, as players type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simcore.dice import Pool
from simcore.warmarvel.model.figures import Gait, Leadership, LeadershipSkill, Modifier, Weakness
from simcore.warmarvel.skills import RULES, Ability, Kind, Skill
from warbalance import InputError
from warbalance.games.warmarvel.parse import modifiers, notation, skills

BLAST = Skill(Kind.BLAST, Pool(4, 1), range=8)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120)


@pytest.mark.parametrize(
    ("written", "pool"),
    [
        ("3D+1", Pool(3, 1)),
        (" 3d6 + 1 ", Pool(3, 1)),
        ("3 D\u00a0+1", Pool(3, 1)),
        ("3D\u22121", Pool(3, -1)),
        ("3D \u2013 1", Pool(3, -1)),
        ("3D6", Pool(3)),
        ("0D+2", Pool(0, 2)),
        ("30D+30", Pool(30, 30)),
    ],
)
def test_pools(written, pool):
    assert notation.pool(written) == pool


@pytest.mark.parametrize(
    "written", [3, "3", "", "D", "3D8", "3D66", "3D+", "3D+1D", "-3D", "2.5D", "31D", "3D+31", True]
)
def test_what_is_not_a_pool_is_refused(written):
    with pytest.raises(InputError):
        notation.pool(written)


@pytest.mark.parametrize(
    ("written", "movement"),
    [
        (3, (3, Gait.WALK)),
        ("3", (3, Gait.WALK)),
        (3.0, (3, Gait.WALK)),
        ("4 f", (4, Gait.FLY)),
        ("5T", (5, Gait.TELEPORT)),
    ],
)
def test_movement(written, movement):
    assert notation.movement(written) == movement


@pytest.mark.parametrize("written", ["F", "4X", -1, 101, 2.5, "4FT", "1 2", True])
def test_what_is_not_a_movement_is_refused(written):
    with pytest.raises(InputError):
        notation.movement(written)


@pytest.mark.parametrize(
    ("written", "skill"),
    [
        ("Blast 4D+1 range 8", BLAST),
        ("  BLAST  4d6 + 1  Range 8", BLAST),
        ("Gun 4 D +1, range 8", BLAST),
        ("guns4D+1 (range: 8)", BLAST),
        ("Blast: 4D+1 range=8", BLAST),
        ("Gun: Blast 4D", Skill(Kind.BLAST, Pool(4), label="Gun")),
        ("Mk 2: Beam: Blast 4D tag Energy", Skill(Kind.BLAST, Pool(4), tag="energy", label="Mk 2: Beam")),
        ("mental-blast 3D", Skill(Kind.MENTAL_BLAST, Pool(3))),
        ("K.O. 4D vs. Will range 2", Skill(Kind.KO, Pool(4), vs=Ability.WILLPOWER, range=2)),
        ("KO 4D vs armor class", Skill(Kind.KO, Pool(4), vs=Ability.ARMOR)),
        ("Reach range 2", Skill(Kind.REACH, range=2)),
        ("Heal 2", Skill(Kind.HEAL, Pool(0, 2))),
        ("Immovable", Skill(Kind.IMMOVABLE)),
    ],
)
def test_skills(written, skill):
    assert skills.phrase(written) == skill


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("Blsat 4D", "Did you mean 'Blast'"),
        ("Area Attack 4D", "Did you mean 'Attack Area'"),
        ("Blast", "needs a rank"),
        ("Blast 4", "dice or pips"),
        ("Blast 4D rnge 3", "Did you mean 'range'"),
        ("Blast 4D range", "value is missing"),
        ("Blast 4D range 2 range 3", "twice"),
        ("Blast 4D range 101", "0 to 100"),
        ("Blast 4D radius 1", "takes only with, vs, range, tag"),
        ("Blast 4D tag cold iron", "unknown option 'iron'"),
        ("Blast 4D, Sneak 3D", "another skill"),
        ("Sneak 3D range 1", "no options"),
        ("Move Opponent 4D distance 101", "1 to 100"),
        ("Attack Area 4D radius 101", "0 to 100"),
        ("Heal 1D", "whole number"),
        ("Heal 100", "1 to 99"),
        ("Charge 3D", "every figure can"),
        ("Sneak 3D; sneak 2D", "already has Sneak"),
        ("Blast 4D;" * 21, "limit is 20"),
    ],
)
def test_bad_skills_get_advice(written, advice):
    with pytest.raises(InputError, match=advice):
        skills.read_skills(written)


@st.composite
def any_skill(draw):
    kind = draw(st.sampled_from([kind for kind, rule in RULES.items() if rule.printable and kind is not Kind.AFFLICT]))
    pools = st.builds(Pool, st.integers(0, 30), st.integers(-30, 30))
    ranks = st.builds(Pool, st.just(0), st.integers(1, 99)) if kind is Kind.HEAL else pools
    abilities, areas = st.sampled_from(Ability), st.integers(1, 100)
    values = {"with": abilities, "vs": abilities, "tag": st.sampled_from(["fire", "x-ray", "range", "d6"])}
    values |= {"uses": st.integers(1, 99), "recharge": st.integers(1, 99), "lasts": st.just("escape")}
    values |= {"pierce": st.builds(Pool, st.integers(1, 30), st.integers(-3, 30)), "after move": st.booleans()}
    values["targets"] = st.just(1) if kind in (Kind.ATTACK_AREA, Kind.GRAPPLE) else st.integers(1, 10)
    fields = {"with": "with_", "after move": "after_move"}
    options = {fields.get(name, name): draw(values.get(name, areas)) for name in RULES[kind].options}
    options = {name: value for name, value in options.items() if draw(st.booleans())}
    label = draw(st.sampled_from([None, "Heal", "Ray 9", "<b>", "A: B"]))
    return Skill(kind, draw(ranks if RULES[kind].needs_rank else st.none() | ranks), label=label, **options)


@seeded
@given(any_skill())
def test_a_skill_reads_back_from_its_own_phrase(skill):
    assert skills.phrase(str(skill)) == skill


WORDS = [
    "Blast",
    "Heal",
    *["Boost", "Afflict", "Immune", "Regenerate", "Unsimulated", "armor", "against", "when", "pierce", "lasts"],
    "KO",
    "Special",
    "team",
    "health",
    "range",
    "vs",
    "tag",
    "4D",
    "+1",
    "-",
    ":",
    ",",
    "(",
    " ",
    "²",
]


@seeded
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=7), st.sampled_from(["", " "]))
def test_any_text_is_read_or_refused_cleanly(words, space):
    for read in (skills.read_skills, modifiers.weaknesses, modifiers.leadership, notation.pool, notation.movement):
        try:
            read(space.join(words))
        except InputError as error:
            assert error.faults


def test_weaknesses():
    expected = (Weakness("fire", Pool(2)), Weakness("x-ray", Pool(1, 2)), Weakness("k9", Pool(0, 3)))
    assert modifiers.weaknesses(["FIRE + 2d6", "x-ray: +1D+2", "k9+3"]) == expected
    assert modifiers.weaknesses("fire 2D; x-ray +1D+2\nk9 +3") == expected


@pytest.mark.parametrize("written", ["fire", "+2D", "fire 2", "fire -1D", "fire +31D", "fire +1D; Fire +2D", "k9"])
def test_bad_weaknesses_are_refused(written):
    with pytest.raises(InputError):
        modifiers.weaknesses(written)


def test_leadership():
    assert modifiers.leadership("strike-team") == Leadership(LeadershipSkill.STRIKE_TEAM)
    assert modifiers.leadership("") is None
    special = modifiers.leadership("special : Team Dex+1, enemies mental blast \u22121d6 and team health + 2")
    assert special.modifiers == (
        Modifier("team", Ability.DEXTERITY, Pool(0, 1)),
        Modifier("enemies", Kind.MENTAL_BLAST, Pool(-1)),
        Modifier("team", "health", Pool(0, 2)),
    )
    assert modifiers.leadership(str(special)) == special


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("Special", "Special: team dexterity"),
        ("Moral", "Did you mean 'Morale'"),
        (["Morale", "Initiative"], "one leadership skill"),
        ("Special: team health +1D", "takes no dice"),
        ("Special: team heal +1D", "takes no dice"),
        ("Special: team brawl +1D", "unknown stat"),
        ("Special: allies armor +1", "unknown side"),
        ("Special: team armor 1D", "needs a sign"),
        ("Special: team armor +31D", "too large"),
        ("Special: enemies movement -101", "out of range"),
        ("Special: team armor +20D, team armor +11D", "past the limit"),
        ("Special: " + "team armor +1," * 21, "limit is 20"),
    ],
)
def test_bad_leadership_gets_advice(written, advice):
    with pytest.raises(InputError, match=advice):
        modifiers.leadership(written)
