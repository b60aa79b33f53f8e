"""What a newcomer tries first either works or says what would."""

import pytest

import warbalance as wb

DIAL = ["8, 9, 15, 2", "7, 8, 14, 1"]
CREW = {"name": "Crew", "figures": [{"name": "Deckhand", "count": 3, "points": 20, "dial": DIAL}]}
MONKS = {"name": "Monks", "game": "wargames", "figures": [{"name": "Novice", "count": 3, "points": 20, "dial": DIAL}]}
SHORT = {"battles": 40, "settings": {"max_rounds": 15, "table": "24x24"}}


def understood(roster, **options):
    return wb.check(roster, **options).to_dict()["teams"]


def test_figures_with_dials_need_not_name_their_game():
    assert understood(CREW) == understood(CREW | {"game": "wargames"})


@pytest.mark.parametrize("edit", ["Novice.attack+=2", "Novice.Attack=11"])
def test_an_edit_moves_a_stat_all_down_the_dial(edit):
    sharper = MONKS | {"figures": [MONKS["figures"][0] | {"dial": ["8, 11, 15, 2", "7, 10, 14, 1"]}]}
    assert understood(MONKS, edit=edit) == understood(sharper) != understood(MONKS)


def test_each_capture_is_counted_for_the_captor_and_for_the_captive():
    result = wb.match(CREW, MONKS, **SHORT)
    by_team = result.figures.groupby("team")[["captures", "captured"]].sum() * result.battles
    assert by_team.captures.sum() == pytest.approx(result.to_dict()["captures"]) == by_team.captured.sum()
    assert by_team.captures.min() > 0
    assert "takes the most captives" in str(result)


def test_a_report_says_who_fought(tmp_path):
    wb.match(CREW, MONKS, **SHORT).report(tmp_path / "page.html")
    assert "Monks: points, faction" in (tmp_path / "page.html").read_text("utf-8")


def test_a_report_is_not_written_under_the_name_of_another_format(tmp_path):
    with pytest.raises(ValueError, match=r"Name it share\.html"):
        wb.check(MONKS).report(tmp_path / "share.pdf")
    assert not list(tmp_path.iterdir())


def test_compare_says_which_roster_it_edits():
    with pytest.raises(wb.InputError, match=r"(?s)Crew has no figure 'Novice'.*given first"):
        wb.compare(CREW, MONKS, edit="Novice.count=4", **SHORT)


def test_a_plot_has_no_name():
    with pytest.raises(TypeError, match="axes, or nothing"):
        wb.match(CREW, MONKS, **SHORT).plot("why")
