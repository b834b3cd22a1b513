"""Printing a report, for `--report` and wherever there is no terminal."""

import os
from collections.abc import Iterable

import numpy as np

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.rect import Size
from tui_regress.base.terminal_style import TerminalStyle, has_screen
from tui_regress.base.text import listed, printable
from tui_regress.cli.flags import EVERY_SLOPE, Flags
from tui_regress.cli.output import print_error_line, print_pieces
from tui_regress.cli.slow_work import run_interruptibly, showing_progress
from tui_regress.exports import content, save_figure
from tui_regress.regression.fitting import model_for_report
from tui_regress.regression.fragility import check_fragility
from tui_regress.regression.model import Model
from tui_regress.report.kinds import KINDS, PREDICTIONS, SIDE_BY_SIDE_KINDS
from tui_regress.report.model_notes import notes_naming_errors
from tui_regress.report.summary import Summary
from tui_regress.state.state import State


def print_report(state: State, flags: Flags, style: TerminalStyle) -> None:
    kind_name = _kind_name(flags)
    kind = KINDS[kind_name]
    if kind.fills_terminal:
        import shutil

        state = replace(state, size=Size(*shutil.get_terminal_size()))
    if not _wants_colour():
        style = style._replace(depth=0)

    def make_report() -> Iterable[bytes]:
        names = _coefficients_named(state.model, flags.fragility)
        fragilities = tuple(check_fragility(state.model, name) for name in names)
        means_of = None
        if flags.means is not None:
            from tui_regress.regression.means import category_named

            means_of = category_named(state.model, flags.means)
        summary = Summary(state.doc, fragilities, means_of, is_rounded=kind.is_rounded)
        return content(kind_name, state, summary, style)

    with showing_progress("Fitting"), np.errstate(all="ignore"):
        pieces = run_interruptibly(make_report)
    for note in _notes_beside_report(state, flags):
        print_error_line(f"note: {printable(note)}", style)
    # A program gets names as they are, whatever the locale; only a person's terminal needs the stand-ins.
    if kind.is_read_by_programs and not flags.ascii_only and not os.isatty(1):
        style = style._replace(glyphs="unicode")
    print_pieces(pieces, style)


def write_figure(state: State, path: str, picture: str) -> None:
    with showing_progress("Drawing"):
        run_interruptibly(lambda: save_figure(state, path, picture))


def _kind_name(flags: Flags) -> str:
    if flags.predict is not None:
        return PREDICTIONS
    name = flags.report or "text"
    return SIDE_BY_SIDE_KINDS[name] if flags.further_formulas else name


def _notes_beside_report(state: State, flags: Flags) -> list[str]:
    notes = [] if KINDS[_kind_name(flags)].shows_notes else notes_naming_errors(state.model)
    if state.new_rows:
        from tui_regress.regression.scoring import score_rows

        table = state.new_rows.table
        notes += [f"{state.new_rows.source.title}: {note}" for note in table.notes]
        notes += score_rows(model_for_report(state.request), table).notes
    if flags.further_formulas:
        from tui_regress.report.side_by_side import side_by_side

        shared_count = side_by_side(state.comparison).shared_count
        if shared_count is not None:
            notes.append(
                f"the models' rows differ; --shared-rows fits them all on the {shared_count:,} that they share"
            )
    return notes


def _wants_colour() -> bool:
    """`NO_COLOR` is in the terminal's style already."""
    return has_screen() or bool(os.environ.get("FORCE_COLOR"))


def _coefficients_named(model: Model, terms: tuple[str, ...]) -> list[str]:
    names = model.spec.names
    if EVERY_SLOPE in terms:
        return [name for column, name in enumerate(names) if model.term_at(column) is not None]
    return [_coefficient_named(names, term) for term in terms]


def _coefficient_named(names: tuple[str, ...], term: str) -> str:
    if term in names:
        return term
    for name in names:
        if _loosely(name) == _loosely(term):
            return name
    raise InputError(f"--fragility: the model has no term {term!r}; it has {listed(names)}")


def _loosely(term: str) -> str:
    return term.replace("`", "").replace(" ", "").casefold()
