"""Each ability, with scripted dice."""

import re

import pytest
from pytest import approx

from simcore.wargames.engine.state import Status
from simcore.wargames.model.abilities import ABILITIES
from tests.simcore.wargames.tables import BESIDE, EAST, NORTH, SOUTH, WEST, Table, at, duel, hit, miss, range_of, rolls

WOODS = {"terrain": "hindering 2 at 18,13"}
MACHINE = {"sections": [{"dial": ["6, 9, 15, 3"] * 4}] * 2}


def test_each_ability_has_a_test():
    wanted = {"test_" + re.sub(r"\W", "_", ability.name.lower()) for ability in ABILITIES}
    assert len(wanted) == 39 and wanted <= set(globals())


def slips_away(ability):
    spots = []
    for roll in (1, 2):
        table = duel(ability)
        table.move("r", (18, 5), {"break away": [roll]})
        spots.append(table.spot("r")[1])
    return spots == approx([10, 5])


def test_charge():
    table = duel("Charge", gap=20)
    table.move("r", (18, 30))
    assert table.spot("r") == approx((18, 26))
    table = duel("Charge", gap=9)
    assert table.strike("r", "b", hit(), dash=True) and table.clicks("b") == 2
    table = duel("Charge", gap=10)
    assert table.strike("r", "b", dash=True) and table.spot("r") == approx((18, 18))
    assert slips_away("Charge") and not duel(gap=5).strike("r", "b", dash=True)


def test_no_charge_for_one_that_began_the_turn_in_contact():
    table = duel("Charge", more=[at("b2", 12, 10)])
    table.until_turn_of("r")
    table.hurt("b", 8)
    assert not table.strike("r", "b2", dash=True)


def test_bound():
    table = range_of("Bound", gap=17)
    assert table.shoot("r", "b", hit(), dash=True)
    assert (table.spot("r"), table.clicks("b")) == (approx((18, 18)), 2)
    assert slips_away("Bound") and not range_of("Bound").strike("r", "b", dash=True)


def test_quickness():
    table = duel("Quickness", gap=9, settings={"build": 100})
    assert table.move("r9", (2, 12)) and table.whose_turn == "r"
    assert table.move("r", (18, 12)) and table["r"].tokens[0] == 1
    table = duel("Quickness", settings={"build": 100})
    assert table.move("r9", (2, 12)) and not table.strike("r", "b")


def test_flight():
    table = duel("Flight", gap=3, settings={"terrain": "blocking 20x1 at 18,15"})
    table.move("r", (18, 18))
    assert table.spot("r") == approx((18, 18)) and slips_away("Flight")
    table = duel("Flight", gap=20, settings={"terrain": "blocking 20x4 at 18,18"})
    table.move("r", (18, 18))
    assert 15.9 < table.spot("r")[1] < 16


@pytest.mark.parametrize("water", ["shallow", "deep"])
def test_aquatic(water):
    table = duel("Aquatic", gap=20, settings={"terrain": f"{water} water 20x8 at 18,16"})
    table.move("r", (18, 18))
    assert table.spot("r") == approx((18, 18))


def test_stealth():
    assert not range_of(blue=["Stealth"], settings=WOODS).shoot("r", "b")
    assert range_of(blue=["Stealth"]).shoot("r", "b", miss())


def test_magic_levitation():
    table = duel("Magic Levitation", gap=20, more=[at("r2", 18 + BESIDE, 10)])
    assert table.rite("r", "r2", using="Magic Levitation", to=(18 + BESIDE, 25), look=(0, 20))
    assert (table.spot("r2"), table.facing("r2"), table["r2"].tokens[0]) == (approx((18 + BESIDE, 20)), WEST, 0)
    assert not table.move("r2", (20, 22))
    assert not duel("Magic Levitation", blues=MACHINE).rite("r", "b", using="Magic Levitation", to=(5, 20))


def test_forced_march():
    slow = [at(f"r{n}", 18 + n * BESIDE, 10, speed=4) for n in (1, 2)]
    table = duel("Forced March", gap=20, more=slow)
    table.move("r1", (18 + BESIDE, 30), partners=["r", "r2"])
    assert table.spot("r2")[1] == approx(18)


def test_nimble():
    assert duel("Nimble", facing=SOUTH).strike("r", "b", miss()) and not duel(facing=SOUTH).strike("r", "b")


def test_ram():
    table = duel("Ram", gap=5)
    table.move("r", (18, 15))
    assert table.clicks("b") == 1
    table = duel("Ram", mounted=True, facing=SOUTH)
    table.move("r", (18, 5), {"break away": [6]})
    assert table.clicks("b") == 0


def test_weapon_master():
    on, off = duel("Weapon Master"), duel("Weapon Master")
    on.strike("r", "b", hit(damage=[5]), using="Weapon Master")
    off.strike("r", "b", hit())
    assert (on.clicks("b"), off.clicks("b")) == (5, 2)
    assert not duel().strike("r", "b", using="Weapon Master")
    assert not range_of("Weapon Master").shoot("r", "b", using="Weapon Master")


def test_magic_blast():
    table = range_of("Magic Blast", blue=["Stealth"], more=[at("b2", 18, 13)], settings=WOODS)
    table.shoot("r", "b", hit(damage=[6]), using="Magic Blast")
    assert (table.last_attack, table.clicks("b")) == ((9, 15), 6)


def test_flame_lightning():
    crowd = [at("b2", 18 + BESIDE, 16), at("b3", 18, 16 + BESIDE, defense=40), at("b4", 15, 16)]
    table = range_of("Flame/Lightning", damage=4, more=crowd)
    table.shoot("r", "b", hit(3), using="Flame/Lightning")
    assert table.clicks("b", "b2", "b3", "b4") == [1, 1, 0, 0]
    assert range_of("Flame/Lightning", more=crowd).shoot("r", "b", miss(), using="Flame/Lightning")


def test_shockwave():
    around = [at("r2", 18, 7), at("b2", 18, 14.9), at("b3", 23.1, 10)]
    table = range_of("Shockwave", gap=3, damage=3, blue=["Invulnerability", "Dodge"], more=around)
    table.shoot("r", "b", hit(3), using="Shockwave")
    assert table.clicks("r", "r2", "b", "b2", "b3") == [0, 1, 1, 1, 0]
    table = range_of("Shockwave", gap=3, damage=3)
    table.shoot("r", "b", hit(), using="Shockwave")
    assert table.clicks("b") == 3


def healed(ability, dice, gap, *patients, more=(), **options):
    table = range_of(ability, gap=20, more=[at("r2", 18, 10 + gap, *patients), *more])
    table.hurt("r2", 5)
    act = table.strike if ability == "Healing" else table.shoot
    return 5 - table.clicks("r2") if act("r", "r2", dice, using=ability, **options) else None


def test_healing():
    assert healed("Healing", hit(), BESIDE) == 2
    assert healed("Healing", miss(), BESIDE) == 0
    assert healed("Healing", rolls(1, 12, 5), BESIDE) == 3
    assert healed("Healing", hit(healing=[6]), BESIDE, heal_by_die=True) == 5
    assert healed("Healing", None, 3) is None
    assert healed("Healing", None, BESIDE, more=[at("b2", 18, 10 + 2 * BESIDE)]) is None


def test_magic_healing():
    assert healed("Magic Healing", rolls(4, 8, 5, healing=[4]), 6, "Battle Armor") == 4
    assert healed("Magic Healing", None, 6, more=[at("b2", 18, 16 + BESIDE)]) is None


@pytest.mark.parametrize(("blue", "clicks"), [((), 2), (["Invulnerability"], 3)])
def test_vampirism(blue, clicks):
    table = duel("Vampirism", blue=blue)
    table.hurt("r", 3)
    table.strike("r", "b", hit())
    assert table.clicks("r") == clicks


def test_venom():
    table = duel("Venom", more=[at("b2", 18, 10 - BESIDE)])
    table.until_turn_of("b")
    assert table.clicks("b") == 0
    table.until_turn_of("r")
    assert table.clicks("b", "b2") == [1, 0]
    table = duel("Venom", blues=MACHINE)
    table.until_turn_of("r")
    assert table.clicks("b.0", "b.1") == [0, 0]


def test_sneak_attack():
    table = duel("Sneak Attack", gap=5, blue=["Toughness"], blues={"facing": NORTH})
    table.move("r", (18, 15))
    table.until_turn_of("r")
    table.strike("r", "b", rolls(1, 12, 5))
    assert (table.facing("b"), table.clicks("b")) == (NORTH, 2 * 2 + 1 - 1)


def test_sweep():
    foes = [at("b2", 18 + BESIDE, 10), at("b3", 18, 10 - BESIDE)]
    table = duel("Sweep", arc=200, more=foes)
    table.strike("r", "b", hit(2), using="Sweep")
    assert table.clicks("b", "b2", "b3") == [2, 2, 0]
    assert not duel("Sweep").capture("r", "b", using="Sweep")


def suffers(*blue, red=()):
    """Defense and clicks taken from a blow of 3, and from a shot of 3."""
    close, ranged = duel(*red, blue=blue, damage=3), range_of(*red, blue=blue, damage=3)
    close.strike("r", "b", hit())
    ranged.shoot("r", "b", hit())
    return [(table.last_attack[1], table.clicks("b")) for table in (close, ranged)]


def test_battle_armor():
    assert suffers("Battle Armor") == [(15, 3), (17, 3)]


def test_toughness():
    assert suffers("Toughness") == [(15, 2), (15, 2)]
    table = duel("Venom", blue=["Toughness"])
    table.until_turn_of("r")
    assert table.clicks("b") == 0


def captive_after(ability):
    table = duel(dial=["8, 9, 15, 2", f"8, 9, 15, 2 {ability}"])
    table.capture("r", "b", hit())
    table.hurt("r", 1)
    assert not duel(ability).capture("r", "b") and not duel(blue=[ability]).capture("r", "b")
    return table.status("b")


def test_invulnerability():
    assert suffers("Invulnerability") == [(15, 1), (17, 1)]
    assert healed("Healing", None, BESIDE, "Invulnerability") is None
    assert captive_after("Invulnerability") == Status.STANDING


@pytest.mark.parametrize(("gap", "lent", "defense"), [(BESIDE, 18, 18), (BESIDE, 12, 15), (1.5, 18, 15)])
def test_defend(gap, lent, defense):
    table = range_of(more=[at("b2", 18 + gap, 16, "Defend", defense=lent)])
    table.shoot("r", "b", miss())
    assert table.last_attack == (9, defense)


def test_pole_arm():
    table = duel("Charge", gap=5, blue=["Pole Arm"], blues={"facing": EAST})
    assert table.strike("r", "b", dash=True)
    assert table.clicks("r", "b") == [1, 0]
    table = duel("Sneak Attack", gap=5, blue=["Pole Arm"], blues={"facing": EAST})
    table.move("r", (18, 15))
    assert table.clicks("r") == 0


def test_magic_immunity():
    for magic in ("Magic Blast", "Magic Freeze", "Magic Confusion"):
        assert not range_of(magic, blue=["Magic Immunity"]).shoot("r", "b", using=magic)
    assert not duel("Magic Levitation", blue=["Magic Immunity"]).rite("r", "b", using="Magic Levitation", to=(5, 20))
    assert healed("Magic Healing", None, 6, "Magic Immunity") is None
    table = range_of(
        "Magic Immunity", blue=["Magic Retaliation"], more=[at("r2", 18, 10 - BESIDE, "Magic Enhancement")]
    )
    table.shoot("r", "b", hit())
    assert table.clicks("r", "b") == [0, 2]


@pytest.mark.parametrize(("roll", "clicks"), [(1, 3), (2, 3), (4, 1), (6, 0)])
def test_regeneration(roll, clicks):
    table = duel("Regeneration")
    table.hurt("r", 3)
    assert table.rite("r", dice={"regeneration": [roll]}, using="Regeneration") and table.clicks("r") == clicks


@pytest.mark.parametrize(
    ("dice", "clicks"), [(hit(dodge=[3]), 2), (hit(dodge=[4]), 0), (rolls(1, 12, 5), 3), (rolls(6, 11, 1), 2)]
)
def test_dodge(dice, clicks):
    table = duel(blue=["Dodge"])
    table.strike("r", "b", dice)
    assert table.clicks("b") == clicks


@pytest.mark.parametrize(("damage", "clicks"), [(2, 1), (0, 0)])
def test_magic_retaliation(damage, clicks):
    table = range_of(damage=damage, blue=["Magic Retaliation"], blues={"clicks": 1})
    table.shoot("r", "b", hit())
    assert table.clicks("r") == clicks


def test_limited_invisibility():
    assert not range_of(blue=["Limited Invisibility"]).shoot("r", "b")
    assert duel(blue=["Limited Invisibility"]).strike("r", "b", miss())


def test_demoralized():
    assert not duel("Demoralized").strike("r", "b") and not range_of("Demoralized").shoot("r", "b")
    assert not range_of("Demoralized").move("r", (18, 16)) and range_of("Demoralized").move("r", (18, 14))


def test_battle_fury():
    assert captive_after("Battle Fury") == Status.STANDING


def test_berserk():
    assert captive_after("Berserk") == Status.ELIMINATED and not range_of("Berserk").shoot("r", "b")


@pytest.mark.parametrize(("roll", "actions"), [(5, 3), (6, 4)])
def test_command(roll, actions):
    dial = ["8, 9, 15, 2", "8, 9, 15, 2", "4, 0, 10, 0 Demoralized"]
    table = duel("Command", gap=9, more=[at("r2", 18 + BESIDE, 10, dial=dial), at("r3", 15, 10, dial=dial)])
    table.hurt("r2", 2)
    table.hurt("r3", 2)
    table.until_turn_of("r", {"command": [roll]})
    assert (table.state.actions_left[0], table.clicks("r2", "r3")) == (actions, [1, 2])
    assert not duel(blue=["Command"]).capture("r", "b")


def test_magic_enhancement():
    table = range_of(more=[at(f"r{n}", 18 + side, 10, "Magic Enhancement") for n, side in enumerate((BESIDE, -BESIDE))])
    table.shoot("r", "b", hit())
    assert table.clicks("b") == 4


@pytest.mark.parametrize(
    ("name", "roll", "clicks"), [("r2", [3], 3), ("r2", [5], None), ("r zombie", [], 0), ("r Skeleton - **", [], 0)]
)
def test_necromancy(name, roll, clicks):
    table = duel("Necromancy", gap=9, more=[at(name, 5, 20, clicks=5)])
    table.hurt(name, 5)
    assert table.rite("r", name, {"necromancy": roll}, using="Necromancy")
    if clicks is None:
        assert table.status(name) == Status.ELIMINATED
    else:
        assert (table.clicks(name), table.spot(name)) == (clicks, approx((18, 10 + BESIDE)))


def test_no_necromancy_in_contact_or_on_an_enemy():
    for gap, name in ((BESIDE, "r2"), (9, "b2")):
        table = duel("Necromancy", gap=gap, more=[at(name, 5, 20)])
        table.hurt(name, 8)
        assert not table.rite("r", name, using="Necromancy")


def test_pierce():
    assert suffers("Invulnerability", red=["Pierce"]) == [(15, 1), (15, 3)]


@pytest.mark.parametrize(
    ("tokens", "roll", "after"), [(0, [3], (0, 1)), (0, [4], (1, 1)), (1, [4], (2, 2)), (2, [], (2, 1))]
)
def test_magic_freeze(tokens, roll, after):
    table = range_of("Magic Freeze", damage=3)
    table["b"].tokens = tokens
    table.shoot("r", "b", hit(freeze=roll), using="Magic Freeze")
    assert (table["b"].tokens[0], table.clicks("b")) == after


@pytest.mark.parametrize(("to", "y"), [((18, 34), 24), ((18, 10), 16)])
def test_magic_confusion(to, y):
    table = range_of("Magic Confusion")
    table.shoot("r", "b", rolls(1, 12, 5), using="Magic Confusion", to=to)
    assert (table.spot("b"), table.clicks("b"), table["b"].tokens[0]) == (approx((18, y)), 0, 0)


def test_a_third_player_is_an_enemy_of_both():
    table = Table(at("r", 18, 10, range=10), at("b", 18, 16, clicks=1), at("g", 18 + BESIDE, 16))
    assert table.shoot("r", "b", hit())
    assert (table.state.live[0], table.points) == (True, [40, 0, 20])
