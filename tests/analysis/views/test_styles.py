"""The user's Matplotlib style stays out of pages, and plots stay legible under it."""

import os
import subprocess
import sys
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_rgb
from matplotlib.text import Text

import warbalance as wb
from tests.analysis.questions.teams import QUICK, team
from warbalance.views.charts import drawing

LOUD = {"font.family": "serif", "lines.linewidth": 9, "savefig.bbox": "tight", "figure.dpi": 30, "text.usetex": True}


@pytest.fixture(scope="module")
def results():
    return [ask(team("A"), team("B"), battles=20, **QUICK) for ask in (wb.match, wb.sensitivity)]


@pytest.fixture(autouse=True)
def _closed():
    yield
    pyplot.close("all")


def test_a_style_changes_no_byte_of_a_page_and_is_left_as_it_was(results, tmp_path):
    def pages():
        results[0].report(tmp_path / "page.html")
        return (tmp_path / "page.html").read_bytes(), results[0]._repr_html_()

    plain = pages()
    with pyplot.style.context(["dark_background", LOUD]):
        assert pages() == plain
        assert matplotlib.rcParams["axes.facecolor"] == "black"


def test_a_matplotlibrc_changes_no_byte_of_a_chart(tmp_path):
    program = (
        "from warbalance.views import charts\n"
        "from warbalance.views.charts import drawing\n"
        "svg = drawing.svg(charts.bars('', [1], [('a', [1])], ('x', 'y')), 4, 'salt')\n"
    )
    (tmp_path / "matplotlibrc").write_text("axes.facecolor: black\nfont.family: serif\nsavefig.transparent: True")
    settings = os.environ | {"MATPLOTLIBRC": str(tmp_path), "PYTHONUTF8": "1"}
    styled = subprocess.check_output([sys.executable, "-c", program + "print(svg)"], env=settings, encoding="utf-8")
    exec(program, plain := {})
    assert styled == plain["svg"] + "\n"


@pytest.mark.parametrize("style", ["dark_background", "ggplot", "default"])
@pytest.mark.parametrize("own_axes", [False, True])
def test_every_word_of_a_plot_stands_out_from_its_background(results, style, own_axes):
    for result in results:
        document = replace(result.document(), changes=["ties=defender"])
        with pyplot.style.context(style):
            ax = pyplot.subplots()[1] if own_axes else drawing.plot(document, None)
        if own_axes:
            drawing.plot(document, ax)
        paper = np.mean(to_rgb(ax.figure.get_facecolor()))
        inks = [np.mean(to_rgb(text.get_color())) for text in ax.findobj(Text) if text.get_text()]
        assert len(inks) > 5
        assert min(abs(ink - paper) for ink in inks) > 0.5


def test_a_plot_of_a_changed_game_says_so_in_plain_text_above_its_legend(results):
    changes = [r"$\nonsense$.health=9", *(f"Figure {number}.armor=5D" for number in range(12))]
    document = replace(results[1].document(), changes=changes)
    ax = drawing.plot(document, None)
    ax.figure.canvas.draw()
    assert ax.get_title().split() == document.heading.split()
    title, page = ax.title.get_window_extent(), ax.figure.bbox
    assert ax.get_legend().get_window_extent().y1 <= title.y0
    assert page.contains(title.x0, title.y0) and page.contains(title.x1, title.y1)
    assert drawing.plot(replace(document, changes=()), None).get_title() == ""
