"""The report as Markdown, in which users' text is escaped and so stays text."""

import re
from collections.abc import Iterable, Sequence

from tui_regress.base.text import printable
from tui_regress.report import r_style
from tui_regress.report.answer_tables import AnswerTable, answer_tables
from tui_regress.report.summary import Summary
from tui_regress.report.text import P_HEADING, coefficient_columns, fit_lines, interval_columns

_MARKUP = re.compile(
    r"""[\\`*_{}\[\]<>|&\#!~$@]  # anywhere
    | ^[-+=]                     # would start a list or a rule
    | :(?=//) | (?<=www)\.       # would make a bare address a link
    """,
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)] )")


def markdown_report(summary: Summary) -> str:
    heading = summary.heading.replace("  ", " ")
    lines = [f"## {escaped(heading)}", "", *_coefficient_table(summary), ""]
    for doubt in summary.doubts:
        lines += [f"> {escaped(doubt)}", ""]
    lines += bullets(" ".join(line.split()) for line in fit_lines(summary))
    for table in answer_tables(summary):
        lines += _answer_lines(table)
    for title, items in summary.sections.items():
        lines += ["", f"### {title}", "", *bullets(items)]
    return "\n".join(lines) + "\n"


def _coefficient_table(summary: Summary) -> list[str]:
    columns = coefficient_columns(summary) | interval_columns(summary)
    columns[P_HEADING] = [
        f"{escaped(p_text)} {escaped(r_style.stars(row.p_value))}".strip()
        for p_text, row in zip(columns[P_HEADING], summary.coefficients, strict=True)
    ]
    names = [escaped(row.name) for row in summary.coefficients]
    return table_lines(["Term", *columns], zip(names, *columns.values(), strict=True))


def _answer_lines(table: AnswerTable) -> list[str]:
    names, *figures = table.columns.values()
    cells = [[cell.strip().replace("<", r"\<") for cell in column] for column in figures]
    lines = ["", f"### {escaped(table.title)}", ""]
    lines += table_lines(list(table.columns), zip(map(escaped, names), *cells, strict=True))
    return [*lines, "", *bullets(table.notes)] if table.notes else lines


def table_lines(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """The rows must have been escaped."""
    alignments = [":--", *("--:" for _ in headings[1:])]
    return [f"| {' | '.join(cells)} |" for cells in (list(map(escaped, headings)), alignments, *rows)]


def bullets(items: Iterable[str]) -> list[str]:
    return [f"- {escaped(item)}" for item in items]


def escaped(text: str) -> str:
    without_markup = _MARKUP.sub(r"\\\g<0>", printable(text))
    return _LIST_NUMBER.sub(r"\1\\", without_markup)
