"""Scenario files: as people write them, their faults, and what they give the engine."""

import re

import pytest

from simcore.warmarvel.model.scenario import Entrance, Hold, Survive
from tests.paths import ROOT
from warbalance import InputError, Roster
from warbalance.loading.matchup import prepare
from warbalance.loading.teams import bundled_names, load_teams

PAIR, ARMIES = ["harbor-watch", "briar-pact"], ["lantern-legion", "hollow-court"]
OX = {"name": "Ox", "dexterity": "3D", "strength": "5D", "armor": "3D", "willpower": "2D"}
HERD = Roster("Herd", [OX | {"count": 2}, OX | {"name": "Boss"}], leader="Boss")
CLEAN = 'hold = 2\nmax_rounds = 9\nmap = """\n22.\n#*a\n.11\n"""\n[[start]]\nteam = 2\nfigure = "leader"\nat = "A"\n'


@pytest.fixture
def saved(tmp_path):
    def save(content, name="yard.toml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(tmp_path / name)

    return save


def entrances(matchup):
    return [[figure.entrance for figure in team.figures] for team in matchup.teams]


def test_a_map_is_read_with_its_bottom_line_as_row_0(saved):
    matchup = prepare([HERD, HERD], scenario=saved(CLEAN)).matchup
    scenario = matchup.settings.scenario
    assert (str(matchup.settings.board), matchup.settings.max_rounds) == ("3x3", 9)
    assert (scenario.blocked, scenario.hold) == ({(0, 1)}, Hold((1, 1), 2))
    assert scenario.zones == (((1, 0), (2, 0)), ((0, 2), (1, 2)))
    assert entrances(matchup) == [[Entrance()] * 3, [Entrance(), Entrance(), Entrance(at=(2, 1))]]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("22.\n#*a\n.11", "\n    2 2 .  \n\t#\u00a0* A\n\n  . 1 1\n  "),
        CLEAN.replace('"""\n22.\n#*a\n.11\n"""', '["2 2 .", "# * A", ". 1 1"]'),
        CLEAN.replace("max_rounds = 9\n", "").replace("hold", "Hold") + '[settings]\n"Max rounds" = "9"  # short',
    ],
)
def test_a_file_as_people_save_it_is_the_same_scenario(saved, content):
    clean, untidy = (prepare([HERD, HERD], scenario=saved(each)) for each in (CLEAN, content))
    assert (untidy.matchup, untidy.record()) == (clean.matchup, clean.record())


def test_the_hash_follows_what_is_played_and_not_the_name(saved):
    def record(content, name):
        return prepare(PAIR, scenario=saved(content, name)).record()["scenario"]

    first, renamed = record(CLEAN, "a.toml"), record(CLEAN, "b.toml")
    assert (first["name"], renamed) == ("a", first | {"name": "b"})
    edits = [("#", "."), ("= 9", "= 8"), ("team = 2", "team = 1"), ("hold = 2", "hold = 3")]
    assert len({first["hash"], *(record(CLEAN.replace(*edit), "a.toml")["hash"] for edit in edits)}) == 5


def test_the_narrower_entry_wins_whatever_the_order():
    starts = [{"figure": "Ox 2", "round": 4}, {"team": 1, "figure": "ox", "health": 1}, {"health": 2, "round": 2}]
    first, second = entrances(prepare([HERD, HERD], scenario={"start": starts}).matchup)
    assert [(each.health, each.round) for each in first] == [(1, 2), (1, 4), (2, 2)]
    assert [(each.health, each.round) for each in second] == [(2, 2), (2, 4), (2, 2)]


def test_allies_are_counted_one_by_one():
    scenario = {"survive": {"team": 3, "rounds": 5}, "start": {"team": 2, "round": 2}}
    matchup = prepare([(HERD, HERD), HERD], scenario=scenario).matchup
    assert matchup.settings.scenario.survive == (Survive(1, 5),)
    assert [[each.round for each in side] for side in entrances(matchup)] == [[1, 1, 1, 2, 2, 2], [1, 1, 1]]


def test_every_fault_is_listed_with_its_file_and_key(saved):
    path = saved('tyes = 1\nwounds = "all"\nhold = 0\nmap = """\n...\n..\n.?.\n"""\n[[start]]\nat = "3"\nhelth = 1')
    with pytest.raises(InputError) as caught:
        prepare(PAIR, scenario=path)
    wanted = ["'ties'", "setting wounds", "hold: 0 is out", "map: line 2", "map: line 3", "1: at: '3'", "'health'"]
    assert [sum(words in fault for fault in caught.value.faults) for words in wanted] == [1] * len(wanted)
    assert all(fault.startswith(path) for fault in caught.value.faults)


@pytest.mark.parametrize(
    ("rosters", "scenario", "complaint"),
    [
        (PAIR, "hill-fort", "is for War Games, but the rosters are for WarMarvel"),
        (ARMIES, {"map": "..."}, "Only a WarMarvel scenario"),
        (PAIR, "city-blokcs", "Did you mean 'city-blocks'"),
        (PAIR, {"figures": [OX]}, "this is a roster"),
        (PAIR, {"hold": 2}, "Draw a \\*"),
        (PAIR, {"map": "..*"}, "Add hold"),
        (PAIR, {"map": "*.*", "hold": 1}, "drawn 2 times"),
        (PAIR, {"map": ".X."}, "# for blocked"),
        (PAIR, {"map": "1.3"}, "no zone 2"),
        ([*PAIR, HERD], {"map": "1.2"}, "2 start zones for 3 teams"),
        (PAIR, {"map": "1#2", "start": {"at": [1, 0]}}, "is blocked"),
        (PAIR, {"map": "1.2", "board": "8x8"}, "the board cannot be 8x8"),
        (PAIR, {"map": ["#" + "." * 39] * 40}, "limit with blocked ones is 1,024"),
        (PAIR, {"map": ".\n" * 101}, "limit is 100"),
        (PAIR, {"start": {"at": [12, 0]}}, "off a 12x12 board"),
        (PAIR, {"start": {"team": 1}}, "changes nothing"),
        (PAIR, {"start": {"team": 3, "round": 2}}, "only 2 teams"),
        (PAIR, {"start": {"figure": "Bolard", "round": 2}}, "Did you mean 'Bollard'"),
        (PAIR, {"survive": 8}, "team = 1, rounds = 8"),
        (PAIR, {"survive": {"team": 3, "rounds": 8}}, "only 2 teams"),
        (PAIR, {"ties": "defender", "settings": {"ties": "attacker"}}, "Keep one"),
        ([HERD, Roster("Mob", [OX])], "checkmate", "'Mob' has no leader"),
        (ARMIES, {"edges": ["south", "south"]}, "an edge of its own"),
        (ARMIES, {"start": {"at": [40, 3]}}, "off a 36x36 table"),
    ],
)
def test_faults_name_their_fix(rosters, scenario, complaint):
    with pytest.raises(InputError, match=complaint):
        prepare(rosters, scenario=scenario)


def test_a_scenario_is_neither_a_setting_nor_a_roster(saved, tmp_path):
    with pytest.raises(InputError, match="unknown setting"):
        prepare(PAIR, settings={"scenario": "checkmate"})
    with pytest.raises(InputError, match="Give it with --scenario"):
        load_teams([saved(CLEAN)])
    saved('name = "Solo"\n[[figures]]\n' + "".join(f'{key} = "{value}"\n' for key, value in OX.items()), "solo.toml")
    assert [team.name for team in load_teams([tmp_path])] == ["Solo"]
    assert "checkmate" not in bundled_names()


def test_the_examples_in_the_manual(saved):
    page = (ROOT / "docs" / "scenarios.md").read_text("utf-8")
    examples = zip([PAIR, ARMIES], re.findall("```toml\n(.*?)```", page, re.DOTALL), strict=True)
    names = [prepare(rosters, scenario=saved(text)).record()["scenario"]["name"] for rosters, text in examples]
    assert names == ["The vault", "The gate"]
