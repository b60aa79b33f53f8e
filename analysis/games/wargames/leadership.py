"""Command is this game's leadership skill. These variants of an army, with it and without, share the army's dice."""

from collections.abc import Mapping
from dataclasses import replace

from simcore.contract import AnyMatchup
from simcore.wargames.model.abilities import COMMAND, DEMORALIZED
from simcore.wargames.model.figures import Army, Click


class WarGamesLeadership:
    def without(self, team: Army) -> Army:
        figures = (figure.redialled(lambda click: click.without(COMMAND)) for figure in team.figures)
        return replace(team, figures=tuple(figures))

    def skills(self, team: Army) -> Mapping[str, Army]:
        """Keep Command as printed or, in an army with none, give it to the dearest figure for as long as it fights."""
        if any(COMMAND in figure.abilities for figure in team.figures):
            return {COMMAND.name: team}
        chief = max(team.figures, key=lambda figure: (figure.points, figure.key))
        first, *others = chief.dials
        commander = replace(chief, dials=(replace(first, clicks=tuple(map(_commanding, first.clicks))), *others))
        figures = tuple(commander if figure is chief else figure for figure in team.figures)
        return {COMMAND.name: replace(team, figures=figures)}

    def leaders(self, team: Army) -> Mapping[str, Army]:
        return {}

    def skill_of(self, team: Army) -> str:
        return COMMAND.name

    def is_printed(self, team: Army, skill: str) -> bool:
        return self.skills(team)[skill] == team

    def why_idle(self, skill: str, team: int, matchup: AnyMatchup) -> str:
        return "no figure was free to use the extra action, and none was rallied or saved from capture"


def _commanding(click: Click) -> Click:
    return click if DEMORALIZED in click.abilities else click.given(COMMAND)
