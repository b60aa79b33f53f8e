"""Collections where a team is expected, and teams where a roster is."""

import re

import pytest

import warbalance as wb
from warbalance.loading.teams import load_roster, load_team

POOLS = {"dexterity": "3D", "strength": "4D", "armor": "3D", "willpower": "2D"}
NAMES = [f"Hero {number}" for number in range(120)]


def test_check_shows_every_figure_of_a_large_collection(tmp_path):
    (path := tmp_path / "all.csv").write_text("Name,Dex,Str,AC,Will,Count\n" + ",3D,4D,3D,2D,2\n".join([*NAMES, ""]))
    for collection in (path, wb.Roster("All", [POOLS | {"name": name} for name in NAMES])):
        assert [each["name"] for team in wb.check(collection).to_dict()["teams"] for each in team["figures"]] == NAMES
        with pytest.raises(wb.InputError, match="limit is 50"):
            wb.match(collection, "harbor-watch")


def test_check_finds_a_fault_late_in_a_large_collection():
    collection = wb.Roster("All", [POOLS | {"name": name} for name in NAMES]).edit("Hero 110", armor="lots")
    with pytest.raises(wb.InputError, match=r"Hero 110.*armor"):
        wb.check(collection)


@pytest.mark.parametrize("collection", ["paragons", "ember-marches"])
def test_a_collection_given_as_a_team_is_met_with_a_pick_that_works(collection):
    with pytest.raises(wb.InputError) as raised:
        load_team(collection)
    assert len(load_team(re.search(f"'({collection}:.*)'", str(raised.value))[1]).figures) == 2


@pytest.mark.parametrize("name", ["harbor-watch", "lantern-legion"])
def test_a_team_gives_a_roster_that_reads_back(name):
    team = load_team(name)
    assert wb.check(load_roster(team)).to_dict()["teams"] == wb.check(team).to_dict()["teams"]
