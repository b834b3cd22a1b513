"""Models side by side, as text, Markdown and LaTeX. In each, users' text stays text."""

import re
from collections.abc import Sequence

from tui_regress.base.numbers import UNDEFINED
from tui_regress.base.text import aligned, printable
from tui_regress.report import markdown
from tui_regress.report.side_by_side import STAR_LEVELS, Cell, Line, SideBySide

_LEGEND = "Standard errors in brackets. " + ", ".join(
    f"{'*' * count} p < {level}" for count, level in enumerate(STAR_LEVELS, start=1)
)
_COLUMN_GAP = 2
_LATEX_ESCAPES = str.maketrans(
    {
        **{char: f"\\{char}" for char in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        # At the start of a row, the \\ before would take these for its own.
        "[": "{[}",
        "*": "{*}",
        "²": r"\textsuperscript{2}",
        "σ": r"$\sigma$",
        "–": "--",
    }
)
_POWER_OF_TEN = re.compile(r"e(-?\d+)")


def _aligned_lines(table: SideBySide, lines: Sequence[Line]) -> list[str]:
    """The two lines of headings, and then these. Last digits are in line, whatever follows them."""
    headings = [["", *(padded_cell(Cell(text)) for text in texts)] for texts in (table.numbers, table.responses)]
    rows = [[line.label, *map(padded_cell, line.cells)] for line in lines]
    return [line.rstrip() for line in aligned([*headings, *rows], _COLUMN_GAP)]


def padded_cell(cell: Cell) -> str:
    if cell.is_figure and cell.text.endswith(")"):
        return cell.text + " " * (len(STAR_LEVELS) - 1)
    return cell.text + ("*" * cell.stars).ljust(len(STAR_LEVELS))


def text_table(table: SideBySide) -> str:
    numbers, responses, *body = _aligned_lines(table, [*table.coefficients, *table.figures])
    rule = "-" * max(map(len, [numbers, responses, *body]))
    count = len(table.coefficients)
    lines = [*map(printable, _numbered_formulas(table)), "", numbers, responses, rule]
    lines += [*body[:count], rule, *body[count:], rule, _LEGEND]
    if table.notes:
        lines += ["", "Notes:", *(f"  {printable(note)}" for note in table.notes)]
    return "\n".join(lines) + "\n"


def markdown_table(table: SideBySide) -> str:
    headings = [f"{number} {response}" for number, response in zip(table.numbers, table.responses, strict=True)]
    rows = [
        [markdown.escaped(line.label), *map(_markdown_cell, line.cells)]
        for line in (*table.coefficients, *table.figures)
    ]
    lines = [*markdown.table_lines(["", *headings], rows), "", markdown.escaped(_LEGEND), ""]
    return "\n".join([*lines, *markdown.bullets([*_numbered_formulas(table), *table.notes])]) + "\n"


def _markdown_cell(cell: Cell) -> str:
    return cell.text + r"\*" * cell.stars if cell.is_figure else markdown.escaped(cell.text)


def latex_table(table: SideBySide) -> str:
    """It needs no package."""
    lines = [
        r"\begin{table}[htbp]",
        r"\centering",
        rf"\begin{{tabular}}{{l{'c' * len(table.formulas)}}}",
        r"\hline",
        _latex_row(["", *table.numbers]),
        _latex_row(["", *map(_latex_text, table.responses)]),
    ]
    for part in (table.coefficients, table.figures):
        lines.append(r"\hline")
        lines += [_latex_row([_latex_text(line.label), *map(_latex_cell, line.cells)]) for line in part]
    lines += [r"\hline", r"\end{tabular}", "", r"\smallskip", r"\begin{minipage}{0.9\linewidth}\footnotesize"]
    lines += [rf"{_latex_text(note)}\par" for note in (_LEGEND, *_numbered_formulas(table), *table.notes)]
    return "\n".join([*lines, r"\end{minipage}", r"\end{table}"]) + "\n"


def _latex_row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _latex_cell(cell: Cell) -> str:
    if not cell.is_figure or not cell.text or UNDEFINED in cell.text:
        return _latex_text(cell.text)
    number = _POWER_OF_TEN.sub(r" \\times 10^{\1}", cell.text).replace(",", "{,}")
    return f"${number}{{}}^{{{'*' * cell.stars}}}$" if cell.stars else f"${number}$"


def _latex_text(text: str) -> str:
    return printable(text).translate(_LATEX_ESCAPES)


def _numbered_formulas(table: SideBySide) -> list[str]:
    return [f"{number} {formula}" for number, formula in zip(table.numbers, table.formulas, strict=True)]
