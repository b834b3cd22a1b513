"""The function that writes each kind of export. Each imports its module late, so a run loads only the kind it uses."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from tui_regress.report.side_by_side import SideBySide
    from tui_regress.report.summary import Summary
    from tui_regress.state.state import State


class ExportJob(Struct, frozen=True):
    """What an export is made from."""

    state: "State"
    summary: "Summary"
    # The drawing code lies above this package, so the caller supplies it.
    draw_plot: Callable[[], str]
    draw_screen: Callable[[], str]  # as SVG
    draw_figure: Callable[[str], bytes]  # in a format such as "png"
    path: Path | None = None  # None unless the export goes to a file
    data_file: Path | None = None  # from which a script is to read its data; None to put the data in the script


def write_text(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.text import text_report

    return _encoded(text_report(job.summary))


def write_markdown(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.markdown import markdown_report

    return _encoded(markdown_report(job.summary))


def write_json(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.json_report import json_report

    return _encoded(json_report(job.summary))


def write_rows(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.rows import rows_csv

    return rows_csv(job.summary.model)


def write_latex(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.model_tables import latex_table

    return _encoded(latex_table(_side_by_side(job.state.with_view(tried=()))))


def write_models_as_text(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.model_tables import text_table

    return _encoded(text_table(_side_by_side(job.state)))


def write_models_as_markdown(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.model_tables import markdown_table

    return _encoded(markdown_table(_side_by_side(job.state)))


def write_models_as_latex(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.model_tables import latex_table

    return _encoded(latex_table(_side_by_side(job.state)))


def _side_by_side(state: "State") -> "SideBySide":
    from tui_regress.report.side_by_side import side_by_side

    return side_by_side(state.comparison)


def write_predictions(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.regression.scoring import score_rows
    from tui_regress.report.edited_data import extended_csv

    new_rows = job.state.new_rows
    assert new_rows is not None
    return extended_csv(new_rows, score_rows(job.summary.model, new_rows.table).columns)


def write_plot(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.text import plot_caption

    return _encoded(job.draw_plot() + plot_caption(job.summary))


def write_edited_data(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.edited_data import edited_data_csv

    return edited_data_csv(job.summary.model)


def write_svg(job: ExportJob) -> Iterable[bytes]:
    return _encoded(job.draw_screen())


def write_figure(job: ExportJob) -> Iterable[bytes]:
    assert job.path is not None
    return [job.draw_figure(job.path.suffix.lower().removeprefix("."))]


def write_r_script(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.r_script import r_script

    return _encoded(r_script(job.summary, job.data_file))


def write_r_data(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.r_script import r_data

    return r_data(job.summary.model)


def write_python_script(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.python_script import python_script

    return _encoded(python_script(job.summary, job.data_file))


def write_python_data(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.report.script_parts import script_data

    return script_data(job.summary.model)


def write_exploration(job: ExportJob) -> Iterable[bytes]:
    from tui_regress.storage.saved import encode

    folder = job.path.absolute().parent if job.path else None
    return [encode(job.state, folder)]


def _encoded(text: str) -> list[bytes]:
    """A file's name may hold bytes that are not text."""
    return [text.encode(errors="backslashreplace")]
