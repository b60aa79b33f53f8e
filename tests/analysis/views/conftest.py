import matplotlib
import pytest

import warbalance as wb
from tests.analysis.questions.teams import QUICK, squad
from tests.analysis.views.names import AWKWARD

matplotlib.use("Agg")


@pytest.fixture(scope="session")
def teams():
    """A team of each awkward name, led by a figure of that name."""
    led = squad("", boss="Morale", ox="Initiative").led_by("Boss")
    return [led.edit("Boss", name=name, health=2 + place).renamed(name) for place, name in enumerate(AWKWARD)]


@pytest.fixture(scope="session", params=["match", "leaders", "worth", "tournament"])
def result(request, teams):
    question = getattr(wb, "leaders" if request.param == "worth" else request.param)
    return question(*teams, battles=20, **QUICK, **({"across": True} if request.param == "worth" else {}))
