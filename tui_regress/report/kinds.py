"""Every kind of export. The menu, `--report` and the Python API all read this table."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from tui_regress.base.errors import InputError
from tui_regress.report import writers
from tui_regress.report.writers import ExportJob

if TYPE_CHECKING:  # `--help` reads this module, and should not wait for numpy
    from tui_regress.regression.request import ModelRequest

Writer = Callable[[ExportJob], Iterable[bytes]]

FIGURE = "figure"

PREDICTIONS = "predictions"  # a key of `KINDS`

_MOST_CELLS_IN_SCRIPT = 50_000


class Kind(Struct, frozen=True):
    label: str
    detail: str
    ending: str  # of the suggested file name
    write: Writer
    write_data: Writer | None = None  # for a script: the CSV file that goes beside it if the data is large
    is_report: bool = False  # `--report` offers it
    is_rounded: bool = False  # its figures have no more digits than on the screen
    fills_terminal: bool = False  # when it is printed
    shows_notes: bool = True
    shows_fragility: bool = False  # and adjusted means
    is_in_menu: bool = True  # otherwise a further choice leads to it
    is_read_by_programs: bool = False  # so its text must not depend on the locale
    can_be_opened: bool = False  # by this program, as an exploration
    formats: tuple[str, ...] = ()  # if it goes only to a file, whose ending chooses among these


KINDS = {
    "text": Kind(
        label="Text report",
        detail="R's summary, influence and notes",
        ending="-fit.txt",
        write=writers.write_text,
        is_report=True,
        is_rounded=True,
        shows_fragility=True,
    ),
    "markdown": Kind(
        label="Markdown report",
        detail="the same, to paste",
        ending="-fit.md",
        write=writers.write_markdown,
        is_report=True,
        is_rounded=True,
        shows_fragility=True,
        is_read_by_programs=True,
    ),
    "json": Kind(
        label="JSON report",
        detail="every figure at full precision",
        ending="-fit.json",
        write=writers.write_json,
        is_report=True,
        shows_fragility=True,
        is_read_by_programs=True,
    ),
    "rows": Kind(
        label="Rows as CSV",
        detail="fitted, residual, leverage, Cook's D",
        ending="-rows.csv",
        write=writers.write_rows,
        is_report=True,
        shows_notes=False,
        is_read_by_programs=True,
    ),
    "plot": Kind(
        label="Plot as text",
        detail="the points and the fit",
        ending="-plot.txt",
        write=writers.write_plot,
        fills_terminal=True,
        is_report=True,
        is_rounded=True,
    ),
    "data": Kind(
        label="Edited data as CSV",
        detail="with a column that marks each edit",
        ending="-edited.csv",
        write=writers.write_edited_data,
        shows_notes=False,
    ),
    "svg": Kind(
        label="SVG of the screen",
        detail="",
        ending="-screen.svg",
        write=writers.write_svg,
        shows_notes=False,
    ),
    FIGURE: Kind(
        label="Figure",
        detail="the plot, as PNG, SVG or PDF",
        ending="-figure.png",
        write=writers.write_figure,
        formats=(".png", ".svg", ".pdf"),
    ),
    "r": Kind(
        label="R script",
        detail="reproduces the fit; holds its data",
        ending="-fit.R",
        write=writers.write_r_script,
        write_data=writers.write_r_data,
    ),
    "python": Kind(
        label="Python script",
        detail="reproduces the fit; holds its data",
        ending="_fit.py",
        write=writers.write_python_script,
        write_data=writers.write_python_data,
    ),
    "latex": Kind(
        label="LaTeX table",
        detail="estimates, errors, n and R²",
        ending="-fit.tex",
        write=writers.write_latex,
        is_report=True,
        is_read_by_programs=True,
        is_in_menu=False,
    ),
    "models-text": Kind(
        label="Models as text",
        detail="",
        ending="-models.txt",
        write=writers.write_models_as_text,
        is_in_menu=False,
    ),
    "models-markdown": Kind(
        label="Models as Markdown",
        detail="",
        ending="-models.md",
        write=writers.write_models_as_markdown,
        is_read_by_programs=True,
        is_in_menu=False,
    ),
    "models-latex": Kind(
        label="Models as LaTeX",
        detail="",
        ending="-models.tex",
        write=writers.write_models_as_latex,
        is_read_by_programs=True,
        is_in_menu=False,
    ),
    PREDICTIONS: Kind(
        label="Predictions as CSV",
        detail="for a file of new rows",
        ending="-predictions.csv",
        write=writers.write_predictions,
        shows_notes=False,
        is_read_by_programs=True,
        is_in_menu=False,
    ),
    "exploration": Kind(
        label="Exploration",
        detail="to open again; holds no data",
        ending="-exploration.json",
        write=writers.write_exploration,
        shows_notes=False,
        can_be_opened=True,
    ),
}
REPORTS = tuple(name for name, kind in KINDS.items() if kind.is_report)
# For each report that can show several models, the kind that does so.
SIDE_BY_SIDE_KINDS = {"text": "models-text", "markdown": "models-markdown", "latex": "models-latex"}


def check_ending(kind: str, path: Path) -> None:
    formats = KINDS[kind].formats
    if formats and path.suffix.lower() not in formats:
        raise InputError(f"End the name with {', '.join(formats[:-1])} or {formats[-1]}, which chooses the format.")


def needs_data_file(request: "ModelRequest", kind: str) -> bool:
    cell_count = request.row_count * len(request.recipe.columns)
    return KINDS[kind].write_data is not None and cell_count > _MOST_CELLS_IN_SCRIPT


def data_file_beside(script: Path) -> Path:
    return script.parent / f"{script.stem}-data.csv"


def files_written(request: "ModelRequest", kind: str, path: Path) -> list[Path]:
    """The export, and for a script with much data a CSV file beside it."""
    if needs_data_file(request, kind):
        return [path, data_file_beside(path)]
    return [path]
