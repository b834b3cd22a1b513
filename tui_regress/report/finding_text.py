"""Findings as reports give them, with each remedy as arguments that can be pasted."""

from collections.abc import Iterable

from tui_regress.regression.errors.table import error_kind
from tui_regress.regression.findings import Finding, Remedy
from tui_regress.regression.request import ModelRequest
from tui_regress.report.shell_quoting import can_be_quoted, command_text


def remedy_flags(request: ModelRequest, remedy: Remedy) -> list[str]:
    """Flags for errors take the place of any that were given."""
    if remedy.row is not None:
        return ["--exclude", str(remedy.row + 1)]
    if remedy.request.errors != request.errors:
        return error_kind(remedy.request).flags(remedy.request.errors)
    return []


def remedy_formula(request: ModelRequest, remedy: Remedy) -> str | None:
    """None if it leaves the formula as it is."""
    return None if remedy.request.formula == request.formula else remedy.request.formula.text


def finding_sentences(request: ModelRequest, finding: Finding) -> str:
    choices = ", or ".join(_remedy_text(request, remedy) for remedy in finding.remedies)
    remedy = "; ".join(part for part in (choices, finding.advice) if part)
    return f"{finding.kind}: {finding.evidence}. See the plot '{finding.plot.title}'; {remedy}."


def doubt_sentences(request: ModelRequest, findings: Iterable[Finding]) -> list[str]:
    """For under the coefficients. Findings that have the same remedy share a sentence."""
    kinds_by_remedy: dict[str, list[str]] = {}
    for finding in findings:
        if finding.undermines_p_values:
            remedy = _remedy_text(request, finding.remedies[0]) if finding.remedies else finding.advice
            kinds_by_remedy.setdefault(remedy, []).append(finding.kind.lower())
    return [f"Caution: p-values in doubt ({', '.join(kinds)}); {remedy}" for remedy, kinds in kinds_by_remedy.items()]


def _remedy_text(request: ModelRequest, remedy: Remedy) -> str:
    formula = remedy_formula(request, remedy)
    arguments = [formula] if formula else remedy_flags(request, remedy)
    if not all(map(can_be_quoted, arguments)):
        return remedy.label
    text = command_text(arguments)
    if remedy.row is not None:
        text = f"to see the fit without it, {text}"
    elif not formula and error_kind(request).flags(request.errors):
        text += " in place of the errors given"
    return f"{remedy.label} ({text})"
