"""Every export, for the app and the command line alike."""

import io
import json
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tui_regress.base.errors import InputError
from tui_regress.base.look import Look
from tui_regress.base.numbers import figure
from tui_regress.base.saving import write_atomically
from tui_regress.base.text import listed, printable
from tui_regress.model.dialogs import Action
from tui_regress.model.effects import Copy, Export
from tui_regress.model.state import State
from tui_regress.report.kinds import KINDS, files_written, script_needs_data_file
from tui_regress.report.markdown import markdown_report
from tui_regress.report.summary import Summary
from tui_regress.report.text import heading, text_report

_MOST_COPIED = 70_000  # bytes; terminals drop longer clipboard requests without a word
_SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">
<style>
.{unique_id}-matrix {{ font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace; font-size: {char_height}px; }}
.{unique_id}-title {{ font: bold 18px sans-serif; }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""


def _plot(state: State, summary: Summary, look: Look) -> str:
    from tui_regress.draw import data_pane, encode
    from tui_regress.draw.frame import Frame
    from tui_regress.draw.pane import Pane

    frame = Frame.blank(max(state.size[0], 40), max(state.size[1] - 4, 12))
    data_pane.paint_fit_alone(Pane(state, "data", frame.rect, frame, False, {}))
    frame.mend()
    terms = zip(summary.model.spec.names, summary.model.fit.coefficients, strict=True)
    words = [heading(summary), listed(f"{name} {figure(value)}" for name, value in terms), *summary.notes]
    return encode.printed(frame, look) + "".join(f"{printable(line)}\n" for line in words)


def _svg(state: State) -> str:
    from rich.console import Console
    from rich.segment import Segment, Segments

    from tui_regress.draw import encode, screen

    frame = screen.compose(state)
    console = Console(file=io.StringIO(), width=frame.width, record=True, no_color=False, legacy_windows=False)
    rows = ([*encode.segments(frame, row, Look()), Segment.line()] for row in range(frame.height))
    console.print(Segments(segment for row in rows for segment in row))
    return console.export_svg(title="tui-regress", code_format=_SVG)


def content(kind: str, state: State, summary: Summary, look: Look, data_file: str | None = None) -> Iterable[bytes]:
    if kind in ("rows", "data"):
        from tui_regress.report import tables

        return tables.rows_csv(summary) if kind == "rows" else tables.data_csv(summary)
    if kind in ("r", "python"):
        from tui_regress.report import scripts

        if not summary.model.fit.rank:
            raise InputError("There is no fit for a script to reproduce.")
        text = (scripts.r_script if kind == "r" else scripts.python_script)(summary, data_file)
    elif kind == "json":
        text = json.dumps(summary.as_dict(), indent=2, allow_nan=False) + "\n"
    elif kind == "plot":
        text = _plot(state, summary, look)
    elif kind == "svg":
        text = _svg(state)
    else:
        text = (markdown_report if kind == "markdown" else text_report)(summary)
    return [text.encode(errors="backslashreplace")]


def _content_in_app(kind: str, state: State, look: Look, path: Path | None, data_file: str | None) -> Iterable[bytes]:
    if kind == "exploration":
        from tui_regress.model.saved import encode

        return [encode(state, path and path.absolute().parent)]
    found, doc = state.sensitivity, state.doc
    is_current = found and found.model is doc.model and found.robust == doc.robust
    return content(
        kind, state, Summary(doc, (found,) if found and is_current else ()), look._replace(depth=0), data_file
    )


def _to_clipboard(kind: str, state: State, look: Look) -> Action:
    too_long = InputError(f"{KINDS[kind].label} is too long for a terminal's clipboard. Save it to a file.")
    if script_needs_data_file(state.doc, kind):
        raise too_long
    text = b""
    for piece in _content_in_app(kind, state, look, None, None):
        if len(text := text + piece) > _MOST_COPIED:
            raise too_long
    said = f"Sent to the terminal's clipboard: {KINDS[kind].label}."
    return lambda now: replace(now, effect=Copy(text.decode()), message=said)


def perform(export: Export, state: State, look: Look) -> Action:
    """Does the writing. Returns what the state is to learn from it."""
    if export.path is None:
        return _to_clipboard(export.kind, state, look)
    path, *beside = files_written(state.doc, export.kind, Path(export.path))
    if beside:
        from tui_regress.report.scripts import script_data

        write_atomically(beside[0], script_data(Summary(state.doc)))
    data_file = None if not beside else beside[0].name if export.kind == "python" else os.path.abspath(beside[0])
    write_atomically(path, _content_in_app(export.kind, state, look, path, data_file))
    said = f"Saved {' and '.join(map(str, (path, *beside)))}."
    if export.kind == "exploration":
        return lambda now: replace(now, saved_as=os.path.abspath(path), message=said)
    return lambda now: now.saying(said)
