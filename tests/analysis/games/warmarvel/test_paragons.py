"""The bundled collection's powers do what they say."""

from dataclasses import replace

import pytest

import warbalance as wb
from tests.analysis.questions.teams import team
from warbalance.loading.matchup import prepare
from warbalance.loading.teams import load_pool
from warbalance.simulation.simulator import Simulator, VariantPair
from warbalance.workers.runner import BattleRunner

POOL = load_pool("paragons")
SIGNATURES = {
    "Old Bracken": "Knitting Flesh",
    "Gossamer": "Silk Line",
    "Isobar": "Thunderhead",
    "Doctor Murmur": "Migraine",
    "Riposte": "Blink Lunge",
    "Belljar": "Force Field",
    "Cuckoo": "Stealing Touch",
    "Wisp": "Out of Phase",
    "Tor": "Rising Temper",
    "Discus": "Ricochet",
    "The Iron Regent": "Actions",
    "Rivet": "Linked Sights",
    "Quickstep": "Blur",
    "Kiln": "Flashover",
    "Hoarfrost": "Deep Chill",
    "Longshadow": "Tungsten Round",
    "Sister Salve": "Laying On",
    "Pennant": "Call the Shot",
    "Dreadmoth": "Eyespots",
    "Kestrel Nine": "Jinking",
    "Ferrule": "Steel Skin",
    "Taffy": "Long Arms",
    "Nightjar": "Nothing to Lose",
    "Madam Hemlock": "Wasting Dart",
}
ALIKE = {"Rivet": 5, "Wisp": 3}  # a swarm aids itself, and a lone phaser only turns the fire on its friends
BATTLES = 500


def effects(battles=BATTLES):
    """Each figure with two troopers, or with its like, against the same team without its signature."""
    comparisons = []
    for name, power in SIGNATURES.items():
        roster = team("Trooper", 2, skills="Blast 4D range 4").add(POOL.figure(name))
        roster = POOL.roster({name: ALIKE[name]}) if name in ALIKE else roster
        setup = prepare([roster, roster], edit=f"2.{name}.skills-={power}")
        with_it, without = setup.matchup.teams
        pairs = zip(without.figures, with_it.figures, strict=True)
        baseline = replace(with_it, figures=tuple(replace(each, key=its.key) for each, its in pairs))  # the same dice
        comparisons.append(VariantPair(replace(setup.matchup, teams=(baseline, without)), setup.matchup, 0))
    changes = Simulator(BattleRunner(setup.adapter.game, seed=1, workers=1)).changes(comparisons, battles)
    return {name: change.effect() for name, change in zip(SIGNATURES, changes, strict=True)}


def test_each_signature_power_raises_its_teams_score():
    assert list(SIGNATURES) == POOL.names
    assert {name: effect for name, effect in effects().items() if effect.low <= 0} == {}


@pytest.mark.parametrize(
    ("boost", "printed"),
    [
        ("Boost dexterity +1D", {"dexterity": "4D"}),
        ("Boost strength +1D+2", {"strength": "5D+2"}),
        ("Boost armor -1D team", {"armor": "2D"}),
        ("Boost willpower +2; Boost willpower +1D", {"willpower": "4D+2"}),
        ("Boost armor +2D; Boost armor -2D", {}),
    ],
)
def test_an_unconditional_boost_has_the_odds_of_the_stat_printed_higher(boost, printed):
    claws, foe = "Melee strength+1D", team("Foe", skills="Mental Blast 4D")
    boosted, plain = team("Ox", skills=f"{claws}; {boost}"), team("Ox", skills=claws, **printed)
    assert wb.odds(boosted, foe).rows() == wb.odds(plain, foe).rows()
    battles = 4000
    ox, twin = wb.match(boosted, plain, battles=battles, workers=1).scores.values()
    assert abs(ox.value - twin.value) < 3.5 / battles**0.5


def test_odds_count_pierce_and_name_what_is_left_when_an_attack_is_spent():
    (row, _) = wb.odds(team("Ox", skills="Blast 6D pierce 1D+1 uses 1"), team("Foe")).rows()
    by_hand = wb.odds(hit="3D", dodge="3D", damage="6D", armor="2D-1").to_dict()
    assert row["fells"] == pytest.approx(sum(share for lost, share in by_hand["damage"].items() if int(lost) >= 3))
    assert (row["attack"], row["steady_attack"]) == ("Blast 6D uses 1 pierce 1D+1", "Brawl")


def test_replays_put_every_power_into_words():
    sides = ("paragons:Old Bracken,Discus", "paragons:Cuckoo,Wisp"), "paragons:Riposte,Kiln,Hoarfrost,Rivet"
    told = "\n".join(str(wb.replay(*sides, battle=battle)) for battle in range(4))
    assert "Round 1: Cuckoo, Wisp\n" in told
    for words in (
        "Old Bracken regenerates 1 health",
        "It also attacks",
        "to attack in the same action",
        "dexterity -2D for 2 turns",
    ):
        assert words in told
    fireproof = team("Ox", skills="Immune physical")
    assert "Ox is immune." in str(wb.replay(team("Foe"), fireproof, tactic="simple"))
