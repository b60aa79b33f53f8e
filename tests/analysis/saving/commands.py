"""The commands that a result prints for its written files."""

import json
import shlex

from typer.testing import CliRunner

from warbalance.cli.commands import app


def commands_in(result):
    return [shlex.split(line)[1:] for line in str(result).splitlines() if line.startswith("  warbalance ")]


def played(command, *options):
    answer = CliRunner().invoke(app, [*command, *options, "--workers", "1", "--json"], catch_exceptions=False)
    assert answer.exit_code == 0, answer.stderr
    return json.loads(answer.stdout)
