"""Making an export and putting it where it is to go, for the app, the command line and Python alike."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.rect import Size
from tui_regress.base.saving import write_atomically
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.files.source import stamp_of
from tui_regress.report.kinds import FIGURE, KINDS, PREDICTIONS, data_file_beside, needs_data_file
from tui_regress.report.summary import Summary
from tui_regress.report.writers import ExportJob
from tui_regress.state.effects import Copy, Export
from tui_regress.state.state import Action, SavedFile, State

_COLOURLESS = TerminalStyle(depth=0)
_MOST_BYTES_COPIED = 70_000  # terminals silently drop longer clipboard requests
_SMALLEST_PLOT = Size(40, 12)
_LINES_UNDER_PLOT = 4  # for its caption and the shell's prompt


def content(kind: str, state: State, summary: Summary, style: TerminalStyle = _COLOURLESS) -> Iterable[bytes]:
    """The export in pieces. A long one is made as it is read, so the caller's cache must stay in use until then."""
    return KINDS[kind].write(_job(state, summary, style))


def perform(export: Export, state: State, style: TerminalStyle) -> Action:
    """Does the writing. Returns the change to the state that follows from it."""
    from tui_regress.report.asked import summary_with_answers

    summary = replace(summary_with_answers(state), is_rounded=KINDS[export.kind].is_rounded)
    job = _job(state, summary, style._replace(depth=0))
    if export.path is None:
        return _copy_to_clipboard(export.kind, job)
    return _save(export.kind, job, Path(export.path))


def save_figure(state: State, path: str, picture: str) -> None:
    """Of the picture with this name, whichever page is showing."""
    from tui_regress.commands.export_paths import checked_path

    _save(FIGURE, _job(state, Summary(state.doc), _COLOURLESS, picture), checked_path(FIGURE, state, path))


def _job(state: State, summary: Summary, style: TerminalStyle, picture: str | None = None) -> ExportJob:
    return ExportJob(
        state=state,
        summary=summary,
        draw_plot=lambda: _printed_plot(state, style),
        draw_screen=lambda: _screen_as_svg(state, style),
        draw_figure=lambda file_format: _figure(state, picture, file_format),
    )


def _save(kind_name: str, job: ExportJob, path: Path) -> Action:
    kind = KINDS[kind_name]
    request = job.state.request
    permissions = request.data.permissions
    if kind_name == PREDICTIONS and job.state.new_rows:
        permissions &= job.state.new_rows.permissions
    data_file = data_file_beside(path) if needs_data_file(request, kind_name) else None
    pieces = kind.write(replace(job, path=path, data_file=data_file))
    message = f"Saved {path}."
    if data_file and kind.write_data:
        write_atomically(data_file, kind.write_data(job), permissions)
        message = f"Saved {path} and {data_file}."
    write_atomically(path, pieces, permissions)
    if not kind.can_be_opened:
        return lambda now: now.saying(message)
    if request.data.source.typed:
        message = f"Saved {path}, which holds the typed rows."
    saved_file = SavedFile(os.path.abspath(path), stamp_of(str(path)))
    return lambda now: replace(now, saved_file=saved_file, message=message)


def _copy_to_clipboard(kind_name: str, job: ExportJob) -> Action:
    kind = KINDS[kind_name]
    too_long = InputError(f"{kind.label} is too long for a terminal's clipboard. Save it to a file.")
    if needs_data_file(job.state.request, kind_name):
        raise too_long
    text = b""
    for piece in kind.write(job):
        text += piece
        if len(text) > _MOST_BYTES_COPIED:
            raise too_long
    message = f"Sent to the terminal's clipboard: {kind.label}."
    return lambda now: now.with_effect(Copy(text.decode())).saying(message)


def _printed_plot(state: State, style: TerminalStyle) -> str:
    from tui_regress.draw import encode
    from tui_regress.draw.printed_plot import printed_plot

    width = max(state.size.width, _SMALLEST_PLOT.width)
    height = max(state.size.height - _LINES_UNDER_PLOT, _SMALLEST_PLOT.height)
    return encode.printed(printed_plot(state, Size(width, height), style), style)


def _figure(state: State, picture: str | None, file_format: str) -> bytes:
    """With no picture named, of the current one."""
    from tui_regress.draw.figure.choice import current_pictures, named_pictures
    from tui_regress.draw.figure.sheet import figure_file

    with np.errstate(all="ignore"):
        pictures = current_pictures(state) if picture is None else named_pictures(state, picture)
        return figure_file(state.model, pictures, file_format)


def _screen_as_svg(state: State, style: TerminalStyle) -> str:
    from tui_regress.draw.screen_svg import screen_as_svg

    return screen_as_svg(state, style.theme)
