"""A match lists its events as `replay` tells them."""

import pytest

import warbalance as wb
from warbalance.questions.match import events
from warbalance.workers import runner

PAIR = ("harbor-watch", "cinder-syndicate")
FIGHTS = {
    "allies": (("harbor-watch+briar-pact", "cinder-syndicate"), {"max_rounds": 5, "board": "5x5"}),
    "armies": (("lantern-legion", "hollow-court"), {"max_rounds": 6, "table": "24x24"}),
}
SHARED = ("kind", "round", "figure", "target", "target_team", "deed", "lost", "hit", "health", "cause", "click")


@pytest.fixture(scope="module")
def result():
    return wb.match(*PAIR, battles=60, tactic="simple", workers=1)


@pytest.mark.parametrize(("rosters", "settings"), FIGHTS.values(), ids=FIGHTS)
def test_every_kind_of_event_agrees_with_the_replay(rosters, settings):
    options = {"settings": settings, "tactic": "simple", "seed": 4, "workers": 1}
    played, told = wb.match(*rosters, battles=3, **options), wb.replay(*rosters, battle=2, **options).events
    kinds = {event["kind"] for event in told}
    assert {"harm", "use", "final"} < kinds
    for kind in kinds:
        expected = [event for event in told if event["kind"] == kind]
        keys = [key for key in (*SHARED, "team" if "figure" in expected[0] else "kind") if key in expected[0]]
        rows = played.events(kind).query("battle == 2").astype(object).where(lambda table: table.notna(), None)
        for row, event in zip(rows.to_dict("records"), expected, strict=True):
            if event.get("target") == -1:  # a War Games replay keeps the engine's number for nobody
                event["target"] = None
            assert list(map(row.get, keys)) == list(map(event.get, keys))


def test_events_agree_with_per_battle(result):
    health = result.events("final").groupby(["battle", "team"]).health.sum().unstack()
    for team in result.scores:
        assert list(health[team]) == list(result.per_battle[f"health: {team}"])
    harm = result.events("harm").query("team != target_team and lost > 0")
    assert list(harm.groupby("battle").team.first()) == list(result.per_battle.first_blood)


def test_fewer_battles_are_the_first_however_the_run_is_cut(result, monkeypatch):
    everything = result.events("harm")
    monkeypatch.setattr(runner, "MOST_BATTLES", 7)
    assert result.events("harm", battles=20).equals(everything[everything.battle < 20])


@pytest.mark.parametrize(
    ("kind", "battles", "message"),
    [
        ("hamr", 5, "no 'hamr' event occurs in the first 5 battles. Did you mean 'harm'"),
        ("captured", 1, "no 'captured' event occurs in the first 1 battle. Choose from: act, "),
        ("harm", 61, "battles: 61 is out of range"),
        (None, 5, "kind: "),
    ],
)
def test_bad_input_is_explained(result, kind, battles, message):
    with pytest.raises(wb.InputError, match=message):
        result.events(kind, battles)


def test_too_many_events_are_refused(result, monkeypatch):
    monkeypatch.setattr(events, "MOST_EVENTS", 25)
    assert len(result.events("final", battles=2)) <= 25
    with pytest.raises(wb.InputError, match="over 25 'final' events"):
        result.events("final", battles=3)
