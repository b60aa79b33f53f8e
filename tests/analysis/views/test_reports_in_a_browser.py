import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import warbalance as wb
from tests.analysis.questions.teams import QUICK
from tests.analysis.views.names import MARKUP
from tests.paths import ROOT

WIDTHS = (320, 600, 800, 1200)
# Text that sticks out of the window or out of its chart, and anything that scrolls or clips sideways.
CUT_OFF = """() => [...document.querySelectorAll("main *")].filter(each => {
    const box = each.getBoundingClientRect(), chart = each.closest("svg");
    if (!box.width || (chart && each.tagName !== "text")) return false;
    const frame = chart ? chart.getBoundingClientRect() : {left: 0, right: innerWidth, top: -1e9, bottom: 1e9};
    const beyond = [frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom];
    return Math.max(...beyond, !chart && each.clientWidth ? each.scrollWidth - each.clientWidth : 0) > 1;
}).map(each => each.tagName + ": " + each.textContent.slice(0, 40))"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def text_of_a_sound_page(browser, path):
    page, complaints, requests = browser.new_page(offline=True), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(CUT_OFF) == [], width
        assert page.locator("svg:visible").count() == page.locator("figure").count() > 0
    assert (complaints, requests) == ([], [path.as_uri()])
    assert page.locator("img, script").count() == 0
    text = page.inner_text("main")
    page.close()
    return text


def test_a_report_is_offline_whole_at_any_width_and_keeps_names_as_text(browser, result, tmp_path):
    result.report(tmp_path / "report.html")
    text = text_of_a_sound_page(browser, tmp_path / "report.html")
    assert all(name in text for name in MARKUP)
    assert text.index(result.document().sections[0].answer) < text.index("How to reproduce this")


@pytest.mark.parametrize("pair", [(0, 2), (5, 5)])
def test_the_matrices_of_leaders_are_whole(browser, teams, pair, tmp_path):
    wb.leaders(*(teams[each] for each in pair), battles=20, **QUICK).report(tmp_path / "report.html")
    assert "Who should lead?" in text_of_a_sound_page(browser, tmp_path / "report.html")


@pytest.mark.parametrize("name", ["match", "leaders", "tournament"])
def test_the_example_reports_are_sound(browser, name):
    path = ROOT / "reports" / f"{name}.html"
    assert f"warbalance {name} " in text_of_a_sound_page(browser, path)
