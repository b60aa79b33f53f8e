from contextlib import contextmanager

import pytest

import warbalance as wb
from tests.analysis.views.names import MARKUP
from tests.analysis.views.test_reports_in_a_browser import browser  # noqa: F401

PAIR = "harbor-watch", "stormfront-squadron"
SIDEWAYS = "document.documentElement.scrollWidth - innerWidth"
# The most that the badges of two figures overlap in any frame, in pixels.
OVERLAP = """() => Math.max(...frames.map((_, number) => {
    go(number);
    const boxes = [...document.querySelectorAll(".figure .body > path")].map(each => each.getBoundingClientRect());
    return Math.max(0, ...boxes.flatMap((a, place) => boxes.slice(0, place).map(b => Math.min(
        Math.min(a.right, b.right) - Math.max(a.left, b.left),
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top)))));
}))"""


@pytest.fixture
def watch(browser, tmp_path):  # noqa: F811
    @contextmanager
    def watching(replay=None, html=None):
        path = tmp_path / "replay.html"
        replay.report(path) if replay else path.write_text(html, "utf-8")
        page, complaints, requests = browser.new_page(offline=True, reduced_motion="reduce"), [], []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        yield page
        assert (complaints, requests) == ([], [path.as_uri()])
        page.close()

    return watching


def position(page):
    return int(page.locator("#scrub").input_value())


@pytest.mark.parametrize(
    ("rosters", "settings"), [(PAIR, {}), (("lantern-legion", "hollow-court"), {"terrain": 5, "max_rounds": 25})]
)
def test_the_last_frame_is_the_battles_record(watch, rosters, settings):
    replay = wb.replay(*rosters, battle=3, settings=settings)
    match = wb.match(*rosters, battles=4, settings=settings, workers=1)
    record = match.per_battle.loc[3]
    with watch(replay) as page:
        page.evaluate("frames.forEach((_, number) => go(number)); go(0)")
        page.keyboard.press("End")
        assert page.locator(".side h2 small").all_inner_texts() == [
            f"{record[f'figures: {name}']} standing, health {record[f'health: {name}']}" for name in match.scores
        ]
        assert page.locator(".figure:not(.down):visible").count() == sum(record[f"figures: {n}"] for n in match.scores)
        assert page.locator(".member:not(.down) .left").count() == sum(record[f"health: {n}"] for n in match.scores)
        assert page.inner_text("#lines").startswith(f"{record.winner} won in round {record.rounds},")
        assert page.locator("#shapes .shape:not(.home)").count() == settings.get("terrain", 0)


@pytest.mark.parametrize(
    ("rosters", "scenario"),
    [(PAIR, {"map": "222\n.#.\n111", "leaders_must_stand": True}), (("lantern-legion", "hollow-court"), {})],
)
def test_late_arrivals_and_routs_are_drawn(watch, rosters, scenario):
    replay = wb.replay(
        *rosters, scenario=scenario | {"start": {"team": 2, "round": 2}, "max_rounds": 20}, tactic="simple"
    )
    finals = [event for event in replay.events if event["kind"] == "final"]
    with watch(replay) as page:
        assert page.locator(".figure:visible").count() == sum(
            each["team"] == replay.animation.sides[0] for each in finals
        )
        page.evaluate("frames.forEach((_, number) => go(number))")
        assert page.locator(".figure:not(.down):visible").count() == sum(each["standing"] for each in finals)


def test_mouse_and_keyboard_play_step_and_scrub(watch):
    replay = wb.replay(*PAIR)
    last = len(replay.animation.frames) - 1
    with watch(replay) as page:
        for key, expected in [("ArrowRight", 1), ("ArrowLeft", 0), ("ArrowLeft", 0), ("End", last), ("Home", 0)]:
            page.keyboard.press(key)
            assert position(page) == expected
        for key in ("PageDown", "PageDown", "PageDown", "PageUp"):
            page.keyboard.press(key)
        headings = list(dict.fromkeys(frame.heading for frame in replay.animation.frames))
        assert page.inner_text("#heading") == headings[2]
        page.keyboard.press("Space")
        assert page.get_attribute("#play", "aria-label") == "Pause"
        page.keyboard.press("Space")
        assert page.get_attribute("#play", "aria-label") == "Play"

        for button, expected in [("last", last), ("back", last - 1), ("first", 0), ("forward", 1)]:
            page.click(f"#{button}")
            assert position(page) == expected
        page.click("#scrub")
        assert abs((middle := position(page)) - last / 2) <= 1
        page.keyboard.press("ArrowRight")
        assert page.inner_text("#count") == f"{middle + 1} / {last}"
        page.locator("#scrub").fill(str(last - 3))
        page.select_option("#speed", "5")
        page.click("#play")
        page.get_by_text("The end", exact=True).wait_for()
        assert page.get_attribute("#play", "aria-label") == "Play"


def test_names_stay_text_and_stacks_stay_apart_on_a_phone(watch, teams):
    closing = teams[0].renamed("</script><!--")
    with watch(wb.replay(closing, *teams, settings={"board": "5x5", "max_rounds": 4})) as page:
        assert all(name in page.inner_text("#sides") for name in [*MARKUP, "</script><!--"])
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
        page.set_viewport_size({"width": 320, "height": 640})
        assert page.evaluate(OVERLAP) < 2
        assert page.evaluate(SIDEWAYS) <= 0


def test_players_in_one_notebook_are_independent(watch):
    outputs = "".join(wb.replay(*PAIR, battle=battle)._repr_html_() for battle in (0, 1))
    with watch(html=f"<!doctype html><meta charset=utf-8><link rel=icon href=data:,>{outputs}") as page:
        first, second = page.frames[1:]
        second.click("#forward")
        page.keyboard.press("ArrowRight")
        assert (position(first), position(second)) == (0, 2)
        page.set_viewport_size({"width": 375, "height": 700})
        page.wait_for_function("frames[0].document.documentElement.scrollHeight <= frames[0].innerHeight")
