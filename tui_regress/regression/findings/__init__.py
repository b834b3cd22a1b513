"""What is wrong with a model, in plain words, each finding with its evidence, its plot and its remedies."""

from tui_regress.regression.findings.finding import Finding, Remedy
from tui_regress.regression.findings.table import can_be_checked, findings, what_was_checked

__all__ = ["Finding", "Remedy", "can_be_checked", "findings", "what_was_checked"]
