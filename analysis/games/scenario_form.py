"""A game subclasses `ScenarioForm` to say what the keys of its scenarios do."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar

from ..inputs import values
from ..inputs.forms import Form, read_by
from ..inputs.scenarios import LEADER, Start
from ..inputs.values import normalized
from ..views.document import Table


class ScenarioForm(Form):
    """A scenario's keys, less its settings. A game's subclass says what they do."""

    other_spellings: ClassVar[Mapping[str, str]] = {"starts": "start"}

    name: Annotated[str, read_by(values.name)] = "Scenario"
    game: str
    description: Annotated[str, read_by(values.text)] = ""
    start: tuple[Start, ...] = ()

    def check(self) -> None:
        """Raise `InputError` where keys contradict each other."""

    def implied(self) -> dict[str, Any]:
        """Settings that follow from the other keys."""
        return {}

    def laid_out(self, settings: Any, sides: Sequence[Any], together: bool) -> Any:
        """The settings with the rest of the scenario in them, or `InputError` if it does not fit these sides."""
        raise NotImplementedError

    def entered(self, figure: Any, changes: Mapping[str, Any]) -> Any:
        """The figure with the entrance that these keys of `[[start]]` give it."""
        raise NotImplementedError

    def told(self) -> list[str]:
        """What it does, in lines for people."""
        raise NotImplementedError

    def drawn(self) -> list[Table]:
        return []

    @property
    def numbers_teams(self) -> bool:
        return any(start.team for start in self.start)

    @property
    def even(self) -> bool:
        """It makes no difference which of two teams is given first."""
        return not self.numbers_teams

    @property
    def fixes_table(self) -> bool:
        return any("at" in start.changes for start in self.start)

    @property
    def needs_leaders(self) -> bool:
        return any(normalized(start.figure) == LEADER for start in self.start)
