"""What is wrong with a model, in plain words, each finding with its evidence, its plot and its remedies.

The table of checks is imported late, since the first frame shows no finding.
"""

from tui_regress.regression.findings.finding import Finding, Remedy
from tui_regress.regression.model import Model

__all__ = ["Finding", "Remedy", "can_be_checked", "findings", "what_was_checked"]


def findings(model: Model) -> tuple[Finding, ...]:
    from tui_regress.regression.findings.table import findings

    return findings(model)


def what_was_checked(model: Model) -> str:
    from tui_regress.regression.findings.table import what_was_checked

    return what_was_checked(model)


def can_be_checked(model: Model) -> bool:
    from tui_regress.regression.findings.table import can_be_checked

    return can_be_checked(model)
