"""The report as Markdown, in which users' text is escaped and so stays text."""

import re
from collections.abc import Iterable

from tui_regress.base.text import printable
from tui_regress.report import r_style, text
from tui_regress.report.summary import Summary

# Markup anywhere; what starts a list or a rule at the head of a line; and what makes a bare address a link.
_ACTIVE = re.compile(r"[\\`*_{}\[\]<>|&#!~$@]|^[-+=]|:(?=//)|(?<=www)\.")
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)] )")


def escaped(words: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\", _ACTIVE.sub(r"\\\g<0>", printable(words)))


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def markdown_report(summary: Summary) -> str:
    columns = text.coefficient_columns(summary)
    terms = [escaped(term) for term in columns.pop("")]
    columns["Pr(>|t|)"] = [
        f"{escaped(p)} {escaped(r_style.stars(value))}".strip()
        for p, value in zip(columns["Pr(>|t|)"], summary.coefficients.p_value, strict=True)
    ]
    columns |= text.interval_columns(summary)
    lines = [
        f"## {escaped(text.heading(summary).replace('  ', ' '))}",
        "",
        _row(["Term", *map(escaped, columns)]),
        _row([":--", *["--:"] * len(columns)]),
        *map(_row, zip(terms, *columns.values(), strict=True)),
        "",
        *(f"- {escaped(' '.join(line.split()))}" for line in text.fit_lines(summary)),
    ]
    for title, items in summary.sections.items():
        lines += ["", f"### {title}", "", *(f"- {escaped(item)}" for item in items)]
    return "\n".join(lines) + "\n"
