"""The referee follows battles with personal powers, one at a time and all together, and with alliances."""

import random
from dataclasses import replace
from functools import cache, partial

import pytest

from simcore.dice import Pool
from simcore.warmarvel.model.figures import Gait, Team, Weakness
from simcore.warmarvel.model.powers import Actions, Boost, Condition, Immune, Regenerate, Unsimulated, When
from simcore.warmarvel.model.settings import Board
from simcore.warmarvel.skills import Ability, Boostable, Kind, Skill
from tests.simcore.warmarvel.random_teams import hero, heroes, odd_team, team
from tests.simcore.warmarvel.referee.attacks import OPTIONS
from tests.simcore.warmarvel.refereeing import (
    ANY_TACTIC,
    assert_foul,
    assert_some_foul,
    fights,
    judge_all,
    readings,
    record_battles,
    samples,
)
from tests.simcore.warmarvel.tables import allies, figure, led, matchup

STATS = (*Ability, *Boostable)
CONDITIONS = [When(condition, holds) for condition in Condition for holds in (True, False)]
UP = Pool(1, 1)
BLAST = Skill(Kind.BLAST, Pool(4), tag="fire")
MIND = Skill(Kind.MENTAL_BLAST, Pool(4))
SAP = Skill(Kind.AFFLICT, Pool(-1, -1), stat=Ability.STRENGTH, lasts=2)

# Each phrase, and the rule that the referee must meet when no other is at the table.
ALONE = {
    **{Boost(stat, UP): f"Boost {stat}" for stat in STATS},
    **{Boost(Ability.DEXTERITY, UP, on): f"Boost {on}" for on in ("allies", "team", "enemies")},
    **{Boost(Ability.DEXTERITY, UP, when=when): str(when) for when in CONDITIONS},
    Boost(Ability.DEXTERITY, UP, "allies", within=1): "Boost within",
    Boost(Ability.DEXTERITY, UP, against=Kind.BLAST): "Boost against",
    Boost(Ability.ARMOR, UP, against="fire"): "Boost against",
    Boost(Ability.DEXTERITY, UP, per_wound=True): "Boost per wound",
    Regenerate(2): "regenerated",
    Regenerate(1, revives=True): "revived",
    Immune(Kind.BLAST): "Immune kind",
    Immune("fire"): "Immune tag",
    Immune("physical", When(Condition.ATTACKING, holds=False)): "Immune tag",
    Immune("wounded"): "Immune wounded",
    Immune("help"): "Immune help",
    Actions(3): "a further action",
    Unsimulated(): "Unsimulated",
    **{replace(SAP, stat=stat, range=2): f"Afflict {stat}" for stat in STATS},
    replace(SAP, range=2, radius=1): "afflicted several",
    replace(SAP, range=2, drain=True): "drain",
    replace(BLAST, with_=Ability.WILLPOWER): "option with_",
    replace(BLAST, vs=Ability.ARMOR): "option vs",
    replace(BLAST, uses=2): "last of several uses",
    replace(BLAST, recharge=1): "used as soon as recharged",
    replace(BLAST, targets=2): "several targets",
    replace(BLAST, pierce=UP): "option pierce",
    replace(BLAST, range=1, after_move=True): "ran",
    replace(BLAST, base=Ability.WILLPOWER, rank=UP): "relative rank",
    Skill(Kind.GRAPPLE, Pool(5), range=2, lasts="escape"): "hold outlasted a move",
}


def only(phrase):
    """A team that has this phrase against one that has none."""
    plain = figure(BLAST, MIND, gait=Gait.FLY, health=2, armor=Pool(2, 2), willpower=Pool(3, 1))
    gifted = replace(plain, skills=(phrase,)) if isinstance(phrase, Skill) else replace(plain, powers=(phrase,))
    return matchup(led(*[gifted] * 3), led(*[plain] * 3), tactic="whimsy", board=Board(3, 2), max_rounds=6)


def odd_heroes(seed, size):
    """Odd figures, with the skills and powers of heroes besides."""
    rng, oddities = random.Random(seed), odd_team(seed, size)

    def gifted(odd):
        first, second = hero(rng, ""), hero(rng, "")
        attacks = tuple(skill for skill in (*first.skills, *second.skills) if skill.effect)
        boosts = tuple(power for power in second.powers if isinstance(power, Boost))
        weak = (*odd.weaknesses, Weakness(rng.choice(("mental", "physical")), Pool(1)))
        return replace(odd, skills=odd.skills + attacks, powers=first.powers + boosts, weaknesses=weak)

    return Team.of(oddities.name, map(gifted, oddities.figures), oddities.leader)


def taking_turns_first(matchups, battles):
    return [replace(each, first=number % len(each.teams)) for number, each in enumerate(matchups)], battles


odd_allies = partial(allies, make=odd_heroes)
QUICK = ("simple", "whimsy")  # the tactician's cost grows with the skills in a block, so it has tables of its own
TABLES = {
    "alone": ([only(phrase) for phrase in ALONE], 12),
    "simple": fights(heroes, (5, 5), ["simple"], 16, board=Board(8, 8), max_rounds=12),
    "tactician": fights(heroes, (4, 4), ["tactician"], 8, max_rounds=5),
    "tactician with allies": fights(allies, (3, 3), ["tactician"], 6, board=Board(3, 4), max_rounds=4),
    "whimsy": fights(heroes, (4, 4), ["whimsy"], 40, 4, board=Board(2, 4), max_rounds=6),
    "one matchup alone": fights(heroes, (4, 3), ANY_TACTIC, variants=1, battles=10),
    **{f"readings {n}": fights(odd_heroes, (3, 3), QUICK, 16, **{"max_rounds": 4} | readings(n)) for n in range(3)},
    "allies": fights(allies, (4, 4), QUICK, 30, board=Board(3, 3), max_rounds=6),
    "allies without powers": fights(partial(allies, make=team), (4, 4), ANY_TACTIC, 12, 2),
    "three alliances": fights(odd_allies, (3, 2, 2), QUICK, 12, leadership_lasts="while_standing", max_rounds=4),
    "made to go first": taking_turns_first(*fights(allies, (3, 2, 2), ["simple"], 20, 2, max_rounds=2)),
}


@cache
def recorded(table):
    return record_battles(*TABLES[table])


@cache
def rules_met(table):
    return judge_all(recorded(table))


@pytest.mark.parametrize("phrase", ALONE, ids=str)
def test_each_phrase_alone_follows_the_rules(phrase):
    fight = only(phrase)
    assert judge_all(battle for battle in recorded("alone") if battle[0] == fight)[ALONE[phrase]]


@pytest.mark.parametrize("table", list(TABLES)[1:])
def test_random_combinations_follow_the_rules(table):
    assert rules_met(table)["attack"]


def test_every_rule_is_met_in_combination():
    expected = {
        *ALONE.values(),
        *(f"option {name}" for name in OPTIONS),
        *("Boost self", "affliction", "affliction replaced", "affliction wore off", "hold outlasted a fall"),
        *("joined with one of several actions", "helped an ally", "healed an ally"),
    }
    assert expected - set().union(*map(rules_met, list(TABLES)[1:])) == set()


@pytest.mark.parametrize("kind", ["run", "also", "immune", "afflicted"])
def test_the_referee_catches_a_missing_or_repeated_event(kind):
    for (fight, events, record), at in samples(recorded("whimsy"), kind):
        assert_foul(fight, events[:at] + events[at + 1 :], record)
        assert_foul(fight, events[: at + 1] + events[at:], record)


ONLY_FORBID = (Immune("help"), replace(BLAST, uses=2), replace(BLAST, recharge=1))


@pytest.mark.parametrize("phrase", [each for each in ALONE if each not in (*ONLY_FORBID, Unsimulated())], ids=str)
def test_the_referee_catches_a_phrase_that_is_not_printed(phrase):
    fight, without = only(phrase), only(BLAST if isinstance(phrase, Skill) else Unsimulated())
    assert_some_foul((without, *rest) for played, *rest in recorded("alone") if played == fight)


@pytest.mark.parametrize("phrase", ONLY_FORBID, ids=str)
def test_the_referee_catches_a_limit_that_is_ignored(phrase):
    unlimited = only(replace(BLAST, pierce=Pool()) if isinstance(phrase, Skill) else Unsimulated())
    assert_some_foul((only(phrase), *rest) for _, *rest in record_battles([unlimited], 20))
