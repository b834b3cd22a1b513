"""Loads the data, then prints a report or opens the app. Each of those imports only what it needs."""

import gc

from tui_regress.base.background import exit_if_work_is_running
from tui_regress.base.cache import Cache
from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.terminal_style import TerminalStyle, has_screen, terminal_style
from tui_regress.cli.flags import Flags
from tui_regress.cli.output import print_after_app, print_pieces
from tui_regress.cli.slow_work import showing_progress
from tui_regress.cli.start import Inputs, first_state
from tui_regress.cli.unused_imports import leave_out_plotexts_manual, put_off_polars_sources
from tui_regress.files.options import ReadOptions
from tui_regress.state.lesson import Lesson
from tui_regress.state.state import State
from tui_regress.storage.first_state import for_the_app


def launch(flags: Flags) -> int:
    """Returns the exit status."""
    put_off_polars_sources()
    style = terminal_style(flags.ascii_only, flags.theme)
    if flags.lesson_template:
        from tui_regress.lessons.catalogue import template

        print_pieces([template()], style)
        return 0
    if has_screen() and not flags.asks_for_report and not flags.figure:
        return _open_app(flags, style)
    if flags.lesson_file:
        _read_lesson(flags.lesson_file)
        raise InputError("the lesson has no mistakes, but needs a terminal")
    if flags.lesson:
        raise InputError("the lesson needs a terminal")
    if flags.new is not None:
        raise InputError("--new needs a terminal to type the rows in. For a report, save them and give that file")
    with Cache().in_use():
        with showing_progress("Reading"):
            state = first_state(flags, Inputs())
        from tui_regress.cli.reporting import print_report, write_figure

        if flags.figure:
            write_figure(state, flags.figure, flags.picture or "fit")
        if flags.asks_for_report or not flags.figure:
            print_report(state, flags, style)
    return 0


def _open_app(flags: Flags, style: TerminalStyle) -> int:
    with Cache().in_use():  # the app has its own
        state = _load_offering_remedies(flags, style)
        autosave_untouched = _is_worth_autosaving(state, flags)
        if flags.lesson:
            state = _in_lesson(state, flags.lesson_file)
        elif flags.new is not None:
            from tui_regress.commands.typed_table import ask_for_rows

            state = ask_for_rows(state)
    from tui_regress.ui.run import run

    leave_out_plotexts_manual()
    gc.freeze()
    ending = run(state, style, autosave_untouched=autosave_untouched)
    if ending.text:
        print_after_app(ending.text, is_error=ending.status != 0, style=style)
    exit_if_work_is_running(ending.status)
    return ending.status


def _load_offering_remedies(flags: Flags, style: TerminalStyle) -> State:
    inputs = Inputs()
    while True:
        try:
            with showing_progress("Reading"):
                state = first_state(flags, inputs)
                return state if flags.resume else for_the_app(state)
        except InputError as refusal:
            flags = replace(flags, read_options=_ask_how_to_read(refusal, flags.read_options, style))


def _ask_how_to_read(refusal: InputError, options: ReadOptions, style: TerminalStyle) -> ReadOptions:
    """Raises the refusal if there is nothing to offer, or nothing is chosen."""
    if not refusal.remedies:
        raise refusal
    from tui_regress.ui.run import choose_remedy

    try:
        remedy = choose_remedy(refusal, style)
    except InputError:  # the menu could not be shown, and the refusal says more than that would
        raise refusal from None
    if remedy is None:
        raise refusal
    return replace(options, **remedy.options)  # type: ignore[arg-type]


def _is_worth_autosaving(state: State, flags: Flags) -> bool:
    """If the user quits with no change. The copy would then be the one that `--resume` brings back."""
    from tui_regress.state.changes import changes_in

    data = state.request.data
    if data.has_changed:  # the earlier copy still has the edits that no longer fit the data
        return False
    return bool(flags.data_sources or not data.source.is_classroom or changes_in(state.doc))


def _in_lesson(state: State, path: str | None) -> State:
    from tui_regress.commands import lesson_player

    lesson = _read_lesson(path) if path else lesson_player.latest_lesson(state)
    return lesson_player.start(lesson, state)


def _read_lesson(path: str) -> Lesson:
    from tui_regress.lessons.checking import load_lesson_file

    with showing_progress("Reading"):
        return load_lesson_file(path)
