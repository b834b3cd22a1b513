"""The findings as lines of text, cut down to the room that there is."""

from enum import Enum, auto
from typing import NamedTuple

from tui_regress.base.background import if_ready
from tui_regress.base.text import shorten, wrap
from tui_regress.regression.findings import Finding, Remedy, findings, what_was_checked
from tui_regress.regression.model import Model
from tui_regress.state.state import State
from tui_regress.views.check_plots import diagnostic_pane, plot_panes

FINDING_INDENT = 2  # cells, for the marks before a finding


class Part(Enum):
    HEADING = auto()  # the first line, which starts with the finding's kind
    EVIDENCE = auto()
    REMEDY = auto()
    ADVICE = auto()


class FindingLine(NamedTuple):
    finding: Finding
    part: Part
    text: str
    remedy: Remedy | None = None


def advice_sentence(finding: Finding) -> str:
    return f"{finding.advice[0].upper()}{finding.advice[1:]}." if finding.advice else ""


def full_lines(state: State, finding: Finding, cells: int) -> list[FindingLine]:
    lines = [*_evidence_lines(state, finding, cells), *_remedy_lines(finding)]
    if finding.advice:
        lines += [FindingLine(finding, Part.ADVICE, text) for text in wrap(advice_sentence(finding), cells)]
    return lines


def lines_that_fit(state: State, marked: Finding, cells: int, rows: int) -> list[FindingLine]:
    """The other findings give up lines before the marked one does, which is always in sight."""
    found = findings(state.model)
    full = {finding: full_lines(state, finding, cells) for finding in found}
    heading = {each: [FindingLine(each, Part.HEADING, shorten(_evidence(state, each), cells))] for each in found}
    with_remedy = {each: heading[each] + _remedy_lines(each)[:1] for each in found}
    marked_in_short = _evidence_lines(state, marked, cells) + _remedy_lines(marked)[:1]
    choices = [(full, full[marked]), (with_remedy, full[marked]), (with_remedy, marked_in_short)]
    choices += [(heading, full[marked]), (heading, marked_in_short)]
    for of_others, of_marked in choices:
        lines = [line for each in found for line in (of_marked if each == marked else of_others[each])]
        if len(lines) <= rows:
            return lines
    first = found.index(marked)
    top = min(first, max(first + len(marked_in_short) - rows, 0))
    return lines[top : top + rows]


def checked_lines(model: Model, cells: int) -> list[str]:
    text = what_was_checked(model)
    return wrap(text if findings(model) else f"None. {text}", cells)


def doubts_about_p_values(model: Model) -> list[str]:
    """One caution, or none. There is none while the findings are being looked for."""
    found = if_ready(lambda: findings(model)) or ()
    kinds = [finding.kind.lower() for finding in found if finding.undermines_p_values]
    return [f"p-values in doubt ({', '.join(kinds)}); press 3 for remedies"] if kinds else []


def _evidence(state: State, finding: Finding) -> str:
    plot_number = plot_panes(state).index(diagnostic_pane(state, finding.plot)) + 1
    return f"{finding.kind} (plot {plot_number}): {finding.evidence}."


def _evidence_lines(state: State, finding: Finding, cells: int) -> list[FindingLine]:
    first, *others = wrap(_evidence(state, finding), cells)
    return [FindingLine(finding, Part.HEADING, first), *(FindingLine(finding, Part.EVIDENCE, text) for text in others)]


def _remedy_lines(finding: Finding) -> list[FindingLine]:
    return [FindingLine(finding, Part.REMEDY, remedy.label, remedy) for remedy in finding.remedies]
