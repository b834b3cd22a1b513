"""The report as Markdown, in which users' text is escaped and so stays text."""

import re
from collections.abc import Iterable

from tui_regress.base.text import printable
from tui_regress.report import r_style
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
    lines = [f"## {_escaped(heading)}", "", *_coefficient_table(summary), ""]
    lines += _bullets(" ".join(line.split()) for line in fit_lines(summary))
    for title, items in summary.sections.items():
        lines += ["", f"### {title}", "", *_bullets(items)]
    return "\n".join(lines) + "\n"


def _coefficient_table(summary: Summary) -> list[str]:
    columns = coefficient_columns(summary) | interval_columns(summary)
    columns[P_HEADING] = [
        f"{_escaped(p_text)} {_escaped(r_style.stars(row.p_value))}".strip()
        for p_text, row in zip(columns[P_HEADING], summary.coefficients, strict=True)
    ]
    names = [_escaped(row.name) for row in summary.coefficients]
    headings = ["Term", *map(_escaped, columns)]
    alignments = [":--", *("--:" for _ in columns)]
    rows = [headings, alignments, *zip(names, *columns.values(), strict=True)]
    return [f"| {' | '.join(cells)} |" for cells in rows]


def _bullets(items: Iterable[str]) -> list[str]:
    return [f"- {_escaped(item)}" for item in items]


def _escaped(text: str) -> str:
    without_markup = _MARKUP.sub(r"\\\g<0>", printable(text))
    return _LIST_NUMBER.sub(r"\1\\", without_markup)
