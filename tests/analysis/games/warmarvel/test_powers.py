"""Personal powers and attack options, as designers type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simcore.dice import Pool
from simcore.warmarvel.model.powers import Actions, Boost, Condition, Immune, Regenerate, Unsimulated, When
from simcore.warmarvel.skills import Ability, Boostable, Kind, Skill
from tests.analysis.questions.teams import team
from tests.paths import ROOT
from warbalance import InputError
from warbalance.games.warmarvel.parse.power_hints import RECIPES
from warbalance.games.warmarvel.parse.skills import phrase
from warbalance.loading.teams import load_team

FIELD = Boost(Ability.ARMOR, Pool(3), "team", within=1)
THEFT = Skill(Kind.AFFLICT, Pool(-2), stat=Ability.STRENGTH, lasts=3, drain=True)
CLAWS = Skill(Kind.MELEE, Pool(2), base=Ability.STRENGTH)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Boost armor +3D team within 1", FIELD),
        ("BOOST AC+3d6, within 1 area, team", FIELD),
        ("boost: armour 3D (team, within 1)", FIELD),
        ("Boost strength +1D per-wound", Boost(Ability.STRENGTH, Pool(1), per_wound=True)),
        ("Boost to hit \u2212 2 enemies", Boost(Boostable.HIT, Pool(0, -2), "enemies")),
        ("Boost dodge +1D against mental blasts", Boost(Boostable.DODGE, Pool(1), against=Kind.MENTAL_BLAST)),
        ("Boost dodge +1D against Mental attacks", Boost(Boostable.DODGE, Pool(1), against="mental")),
        ("Afflict strength -2D lasts 3 drain", THEFT),
        ("afflict Str-2D, drains, lasts 3 turns", THEFT),
        ("Regenerate 2 revives", Regenerate(2, revives=True)),
        ("Regeneration1", Regenerate(1)),
        ("Immune to Fire", Immune("fire")),
        ("Immune k9", Immune("k9")),
        ("Immune guns", Immune(Kind.BLAST)),
        ("Immune brawl", Immune(Kind.BRAWL)),
        ("Immune wounds", Immune("wounded")),
        ("Immune physical unless attacking", Immune("physical", When(Condition.ATTACKING, holds=False))),
        ("Actions: 2", Actions(2)),
        ("Mind Control: unsimulated", Unsimulated(label="Mind Control")),
        ("Unsimulated: Mind Control", Unsimulated(label="Mind Control")),
        ("Melee strength+2D", CLAWS),
        ("Melee STR + 2d6", CLAWS),
        ("Blast willpower", Skill(Kind.BLAST, Pool(), base=Ability.WILLPOWER)),
        ("Grapple 5D lasts until escape targets 2", Skill(Kind.GRAPPLE, Pool(5), lasts="escape", targets=2)),
        (
            "Blast 4D pierce 1D + 1 after move uses 2 per battle recharge 1 turn targets 3",
            Skill(Kind.BLAST, Pool(4), pierce=Pool(1, 1), after_move=True, uses=2, recharge=1, targets=3),
        ),
    ],
)
def test_phrases(written, meant):
    assert phrase(written) == meant
    assert phrase(str(meant)) == meant


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(
    st.builds(
        Boost,
        st.sampled_from([*Ability, *Boostable]),
        st.builds(Pool, st.sampled_from([-30, -9, 9, 30]), st.integers(-30, 30)),
        st.sampled_from(["allies", "team", "enemies"]),
        st.none() | st.integers(0, 100),
        st.sampled_from([None, Kind.ATTACK_AREA, Kind.CHARGE, "x-ray", "mental"]),
        st.none() | st.builds(When, st.sampled_from(Condition), st.booleans()),
        st.booleans(),
        label=st.sampled_from([None, "Heal", "A: B"]),
    )
)
def test_a_boost_reads_back_from_its_own_phrase(boost):
    assert phrase(str(boost)) == boost


@pytest.mark.parametrize(
    ("skills", "reason"),
    [
        ("Regenerate 1; Regenerate 2", "already has Regenerate"),
        ("Actions 2; Blur: Actions 2", "already has Actions"),
        ("Immune fire; immune FIRE", "already has Immune fire"),
        ("Actions 6", "1 to 5"),
        ("Actions", "needs a number"),
        ("Regenerate 1D", "whole number"),
        ("Blast 4D targets 11", "1 to 10"),
        ("Blast 4D uses 0", "1 to 99"),
        ("Blast 4D recharge 100", "1 to 99"),
        ("Blast 4D pierce 2", "dice or pips"),
        ("Blast 4D pierce", "value is missing"),
        ("Blast 4D after lunch", "after move"),
        ("Blast 4D lasts 2", "no meaning on this skill"),
        ("Heal 1 uses 2", "takes only range"),
        ("Attack Area 4D targets 2", "already catches everyone"),
        ("Afflict hit -1D lasts 1 radius 1 targets 2", "already catches everyone"),
        ("Grapple 4D targets 2", "holds only one"),
        ("Grapple 4D lasts 2", "lasts escape"),
        ("Afflict armor +1D lasts 2", "To raise one, use Boost"),
        ("Afflict armor -1D", "turns that it lasts"),
        ("Afflict -1D lasts 2", "needs a stat"),
        ("Sneak dexterity+1D", "only an attack"),
        ("Melee strength 2D", "needs a sign"),
        ("Boost armor +1D within 2", "say whom it reaches"),
        ("Boost armor +1D team enemies", "one of self"),
        ("Boost armor +0D", "needs a change"),
        ("Boost armr +1D", "Did you mean 'armor'"),
        ("Boost armor +1D when flying", "never flies"),
        ("Boost armor +1D when angry", "unknown condition"),
        ("Boost armor +1D when held unless wounded", "one condition"),
        ("Boost armor +1D against when held", "must come before"),
        ("Boost damage +1D against KO", "rolls no damage"),
        ("Boost armor +20D; Boost armor +11D team", "could add up to 31D"),
        ("Boost armor +16D per wound", "could add up to 32D"),
        ("Immune Sneak", "not an attack"),
        ("Immune fire, cold", "names one thing"),
        ("Immune help when held", "Remove the condition"),
        ("Immune wounded unless wounded", "never apply"),
        ("Unsimulated", "name of the power"),
        ("Unsimulated: Blast 4D", "would be played"),
        ("Blast 4D;" * 11 + "Boost hit +1;" * 10, "limit is 20"),
    ],
)
def test_what_cancels_stacks_or_makes_no_sense_is_refused(skills, reason):
    with pytest.raises(InputError, match=reason):
        load_team(team("Ox", skills=skills))


@pytest.mark.parametrize(
    ("written", "offer"),
    [
        ("Healing Factor", "Healing Factor: Regenerate 1 revives"),
        ("Web Shooters 4D", "Grapple 5D range 3 lasts escape"),
        ("Forcefield", "Boost armor +3D team within 1"),
        ("Telepathey 5D", "Mental Blast 4D"),
        ("Flight", 'movement = "4F"'),
        ("Regenrate 1", "Did you mean 'Regenerate'"),
        ("Accountancy", "The kinds are Blast"),
    ],
)
def test_an_unknown_skill_offers_the_nearest_phrase_and_unsimulated(written, offer):
    with pytest.raises(InputError, match=': Unsimulated"') as refusal:
        phrase(written)
    assert offer in str(refusal.value)


def test_every_recipe_reads_and_is_in_the_manual():
    manual = (ROOT / "docs" / "powers.md").read_text("utf-8")
    rows = {line.split(" | ")[0].removeprefix("| "): line for line in manual.splitlines()}
    for recipe in RECIPES:
        assert load_team(team("Ox").edit("Ox", **{recipe.key: recipe.value})) != load_team(team("Ox"))
        assert recipe.value in rows[recipe.power]
