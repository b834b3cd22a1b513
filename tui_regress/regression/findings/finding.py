"""A finding, and the changes to the model that would answer it."""

from msgspec import Struct

from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.regression.request import ModelRequest


class Remedy(Struct, frozen=True):
    label: str  # an instruction, such as "cluster by firm"
    request: ModelRequest  # what the model would become
    row: int | None = None  # if given, the remedy only selects this row; `request` leaves it out, for the preview


class Finding(Struct, frozen=True):
    kind: str
    evidence: str
    plot: Diagnostic
    remedies: tuple[Remedy, ...] = ()  # the best first
    advice: str = ""  # what no change to the model can do
    undermines_p_values: bool = False

    @property
    def remedy(self) -> str:
        """The remedies and the advice, in words."""
        choices = ", or ".join(remedy.label for remedy in self.remedies)
        return "; ".join(part for part in (choices, self.advice) if part)


def joined(names: list[str], conjunction: str) -> str:
    """Such as "a, b or c"."""
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} {conjunction} {names[-1]}"
