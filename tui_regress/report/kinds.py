"""What can be exported."""

from pathlib import Path
from typing import NamedTuple

from tui_regress.model.state import Document

_MOST_EMBEDDED_CELLS = 50_000


class Kind(NamedTuple):
    label: str
    detail: str
    ending: str  # of the suggested file name


KINDS = {
    "text": Kind("Text report", "R's summary, influence and notes", "-fit.txt"),
    "markdown": Kind("Markdown report", "the same, to paste", "-fit.md"),
    "json": Kind("JSON report", "every figure at full precision", "-fit.json"),
    "rows": Kind("Rows as CSV", "fitted, residual, leverage, Cook's D", "-rows.csv"),
    "plot": Kind("Plot as text", "the points and the fit", "-plot.txt"),
    "data": Kind("Edited data as CSV", "with a column that marks each edit", "-edited.csv"),
    "svg": Kind("SVG of the screen", "", "-screen.svg"),
    "r": Kind("R script", "reproduces the fit; holds its data", "-fit.R"),
    "python": Kind("Python script", "reproduces the fit; holds its data", "_fit.py"),
    "exploration": Kind("Exploration", "to open again; holds no data", "-exploration.json"),
}
REPORTS = ("text", "markdown", "json", "rows", "plot")


def script_needs_data_file(doc: Document, kind: str) -> bool:
    return kind in ("r", "python") and doc.row_count * len(doc.formula.columns) > _MOST_EMBEDDED_CELLS


def files_written(doc: Document, kind: str, path: Path) -> list[Path]:
    """The export, and for a script with much data a CSV file beside it."""
    return [path, path.parent / f"{path.stem}-data.csv"] if script_needs_data_file(doc, kind) else [path]
