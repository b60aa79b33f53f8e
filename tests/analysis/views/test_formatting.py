import pytest

from warbalance.stats.intervals import Estimate, rate
from warbalance.views.formatting import column, number, percent, points, whole_percent


@pytest.mark.parametrize(
    ("wins", "battles", "text"),
    [
        (52, 100, "52% (42 to 62)"),
        (20_920, 40_000, "52.3% (51.8 to 52.8)"),
        (5_231_234, 10_000_000, "52.31% (52.28 to 52.34)"),
        (2499, 2500, ">99.9% (99.8 to >99.9)"),
        (1, 2500, "<0.1% (<0.1 to 0.2)"),
        (100, 100, "100% (96 to 100)"),
        (0, 100, "0% (0 to 4)"),
    ],
)
def test_a_rate_shows_only_the_digits_that_its_interval_supports(wins, battles, text):
    assert percent(rate(wins, battles)) == text


def test_only_all_is_a_hundred_percent():
    assert [whole_percent(each) for each in (0.9996, 1, 0.0004, 0)] == [">99", "100", "<1", "0"]


def test_changes_are_signed_and_zero_is_not():
    assert points(Estimate(0.0312, 0.0221, 0.0403, 1), unit="points") == "+3.1 points (+2.2 to +4.0)"
    assert points(Estimate(-0.002, -0.03, 0.026, 1)) == "0 (-3 to +3)"
    assert number(None) == "-"


def test_a_column_has_the_digits_of_its_widest_interval():
    assert column([Estimate(2.9964, 2.996, 2.9968, 1), Estimate(6.523, 6.49, 6.556, 1)]) == (["3.00", "6.52"], "±0.04")
