"""The one error for bad input."""


class InputError(ValueError):
    """Input that cannot be used. Each fault says where it is, what is wrong and the likely fix."""

    def __init__(self, *faults: str) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(self.faults)
