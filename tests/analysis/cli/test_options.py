"""Each command takes the options that its function does."""

from inspect import signature

import pytest
from typer.main import get_command

import warbalance as wb
from warbalance.cli.commands import app

COMMANDS = get_command(app).commands
OF_THE_SHELL = {"json", "csv", "xlsx", "report", "cluster", "require"}  # in Python, methods and a `with` do these
ATTACK_NUMBERS = {"hit", "dodge", "damage", "armor", "attack", "defense"}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_its_functions_options(name):
    declared = {parameter.name for parameter in COMMANDS[name].params} - OF_THE_SHELL
    parameters = signature(getattr(wb, name)).parameters.values()
    taken = {"rosters" if each.kind is each.VAR_POSITIONAL else each.name for each in parameters} - OF_THE_SHELL
    assert declared == taken | (ATTACK_NUMBERS if name == "odds" else set())


def test_shared_options_show_their_defaults():
    parameters = signature(wb.match).parameters
    assert [parameters[name].default for name in ("battles", "seed", "band")] == [None, 1, 5]


@pytest.mark.parametrize(
    ("name", "keyword"), [("match", "batles"), ("costs", "leader"), ("sensitivity", "band"), ("replay", "precision")]
)
def test_a_keyword_that_a_function_lacks_is_a_type_error(name, keyword):
    with pytest.raises(TypeError, match=f"{name}\\(\\) got an unexpected keyword argument '{keyword}'"):
        getattr(wb, name)("harbor-watch", "cinder-syndicate", **{keyword: 1})
