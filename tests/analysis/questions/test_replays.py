import json
from collections import Counter

import pytest
from typer.testing import CliRunner

import warbalance as wb
from tests.analysis.questions.teams import QUICK, team
from warbalance.cli.commands import app
from warbalance.games import adapter_for
from warbalance.loading.matchup import prepare
from warbalance.views.html import badges
from warbalance.workers.runner import BattleRunner

UNEVEN = team("Strong", 2, strength="5D"), team("Weak", 2)
POWERS = ["Regenerate 1 revives", "Blast 5D range 2 targets 2 after move", "Afflict armor -2D lasts 2", "Actions 2"]


@pytest.fixture(scope="module")
def run():
    return wb.match(*UNEVEN, battles=300, **QUICK).per_battle


def picked(pick, rosters=UNEVEN):
    return wb.replay(*rosters, pick=pick, battles=300, **QUICK)


def test_a_typical_battle_has_the_usual_winner_and_length(run):
    usual, row = run[run.winner == "Strong"], run.loc[picked("typical").battle]
    assert row.winner == "Strong"
    assert usual.rounds.quantile(0.3) <= row.rounds <= usual.rounds.quantile(0.7)


def test_the_closest_battle_has_the_least_between_the_sides(run):
    gaps = (run["health: Strong"] - run["health: Weak"]).abs()[run.winner.isin(["Strong", "Weak"])]
    assert gaps[picked("closest").battle] == gaps.min() < gaps.median()


def test_an_upset_is_won_by_the_underdog_and_can_be_asked_for_by_number(run):
    upset = picked("upset")
    assert upset.winner == "Weak"
    assert f"won {(run.winner == 'Weak').sum()} of 300" in upset.to_dict()["summary"]
    assert wb.replay(*UNEVEN, battle=upset.battle, tactic="simple").events == upset.events


def test_it_says_when_there_was_no_upset():
    assert (
        "no upset"
        in picked("upset", (team("Giant", 3, armor="20D"), team("Mouse", strength="1D"))).to_dict()["summary"]
    )


@pytest.mark.parametrize(
    ("words", "complaint"),
    [(["--pick", "best"], "closest"), (["--pick", "upset", "--battle", "0"], "only one"), (["--battles", "9"], "pick")],
)
def test_bad_picks_are_refused(words, complaint):
    refused = CliRunner().invoke(app, ["replay", "harbor-watch", "cinder-syndicate", *words])
    assert (refused.exit_code, complaint in refused.stderr) == (2, True)


def test_the_command_picks():
    words = ["replay", "harbor-watch", "cinder-syndicate", "--pick", "typical", "--battles", "20", "--json"]
    assert json.loads(CliRunner().invoke(app, words).stdout)["pick"] == "typical"


@pytest.mark.parametrize(
    ("rosters", "settings"),
    [
        (["harbor-watch", "stormfront-squadron"], {}),
        (["midnight-carnival", "cinder-syndicate", "clockwork-court"], {"friendly_fire": True}),
        ([team("Troll", 2, skills=POWERS), team("Imp", 3, skills=POWERS[1:], movement="4F")], {}),
        (["harbor-watch+briar-pact", "cinder-syndicate+clockwork-court"], {}),
        (["lantern-legion", "hollow-court"], {"terrain": 4, "max_rounds": 40}),
        (["gearwright-guild", "fenwood-clans", "hollow-court"], {"dice": "unlimited", "max_rounds": 25}),
    ],
)
def test_films_tell_every_roll_and_end_as_the_engine_says(rosters, settings):
    setup = prepare(rosters, settings=settings)
    for events in BattleRunner(setup.adapter.game, 1).transcripts(setup.matchup, range(10))[1]:
        words = [event["text"] for event in setup.adapter.narrate(setup.matchup, events).data["events"]]
        animation = adapter_for(setup.adapter.game.name).frame_builder(setup.matchup).build(events, words, "Done.")
        poses = {figure: pose for frame in animation.frames for figure, pose in frame.poses.items()}
        for final in (event for event in events if event["kind"] == "final"):
            pose = poses[final["figure"]]
            loyal = pose.standing and pose.side == animation.actors[final["figure"]].side
            assert (loyal, loyal * sum(each.left for each in pose.gauges)) == (
                final["standing"],
                max(0, final["health"]),
            )
        kinds = Counter(event["kind"] for event in events)
        rolls = kinds["roll"] + kinds["break_away"] + kinds["brainwash"] + 2 * kinds["attack"]
        assert sum(len(frame.rolls) for frame in animation.frames) == rolls


def test_allies_have_turns_of_their_own():
    animation = wb.replay("harbor-watch+briar-pact", "cinder-syndicate", settings={"max_rounds": 1}).animation
    first_moves = {frame.heading: animation.actors[frame.acting[0]].name for frame in animation.frames if frame.acting}
    for roster in ("harbor-watch", "briar-pact", "cinder-syndicate"):
        own = prepare([roster, roster]).matchup.teams[0]
        assert first_moves[f"Round 1: {own.name}"] in [figure.name for figure in own.figures]


def test_tokens_come_off_a_figure_that_rests():
    """Its next token then counts 1 again, so the film's count must have been one less than each that is told."""
    setup = prepare(["lantern-legion", "fenwood-clans"], settings={"max_rounds": 15})
    (events,) = BattleRunner(setup.adapter.game, 1).transcripts(setup.matchup, [0])[1]
    scenes, told = adapter_for("wargames").frame_builder(setup.matchup), Counter()
    for event in events:
        if event["kind"] == "token" and (pose := scenes.poses[event["figure"]]).standing:
            assert pose.tokens == event["tokens"] - 1
            told[event["tokens"]] += 1
        getattr(scenes, f"on_{event['kind']}", id)(event)
    assert told[1] > len(scenes.poses)


def test_a_late_arrival_and_an_unknown_event_are_shown():
    start = {"kind": "start", "x": 1.25, "y": 0, "health": 3, "figure": 1, "arrives": 2}
    events = [start, {"kind": "turn", "round": 2, "member": 1}, start | {"kind": "arrived"}, {"kind": "omen"}]
    scenes = adapter_for("warmarvel").frame_builder(prepare([team("A"), team("B")]).matchup)
    setup, turn, _ = scenes.build(events, [None, None, None, "Thunder."], "Done.").frames
    assert (setup.poses[1].at, turn.poses[1].at, turn.lines) == (None, (1.75, 0.5), ["Thunder."])


def test_badges_differ():
    assert badges(["Night Owl", "Beacon", "Old Porter 2", "Bee", "3", "Ox"]) == ["NO", "2", "P2", "4", "5", "Ox"]
