"""Runs the app, and sees to what comes before and after it."""

from pathlib import Path
from typing import NamedTuple

from tui_regress.base.errors import InputError, Remedy
from tui_regress.base.records import replace
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.state.state import State
from tui_regress.ui import exit_text
from tui_regress.ui.app import Explorer
from tui_regress.ui.frame_app import FrameApp
from tui_regress.ui.process import ending_on_signals, signal_handlers_restored, terminal_taken_over
from tui_regress.ui.recovery import CannotGoOn

# In seconds. Quitting waits no longer for these.
_WAIT_FOR_FIT = 0.7
_WAIT_FOR_SUMMARY = 1.5


class Ending(NamedTuple):
    state: State
    status: int
    text: str  # for the terminal to keep
    fit_is_unfinished: bool = False  # so reading the state's model may take long


class _Autosaved(NamedTuple):
    work: State
    path: Path


def run(state: State, style: TerminalStyle, autosave_untouched: bool = True) -> Ending:
    """Raises `InputError` if the state cannot be fitted."""
    with terminal_taken_over():
        app = Explorer(state, style, autosave_untouched)
        # This covers the saving too: a hang-up often comes twice, from the terminal and from the shell.
        with ending_on_signals(app.end):
            try:
                _run_app(app)
                return _ending(app)
            finally:
                app.session.close()


def choose_remedy(error: InputError, style: TerminalStyle) -> Remedy | None:
    """Shows the error's remedies as a menu, alone on the terminal. None if it is cancelled."""
    from tui_regress.ui.remedy_chooser import RemedyChooser

    with terminal_taken_over():
        app = RemedyChooser(error, style)
        with ending_on_signals(app.end):
            _run_app(app)
    if app.crash:
        raise InputError(f"{error}\n{exit_text.crash_report(app.crash)}")
    if app.return_code:
        raise SystemExit(app.return_code)
    return app.chosen


def _run_app(app: FrameApp) -> None:
    with signal_handlers_restored():
        app.run(mouse=False)  # the terminal keeps its own text selection


def _ending(app: Explorer) -> Ending:
    session = app.session
    status = app.return_code or 0
    state = session.latest_state
    if app.crash and not state.lesson:
        # The newest edits, in a view that could be drawn, so that resuming does not fail in the same way.
        state = replace(state, view=session.last_drawn_view)
    is_fitted = not app.crash and session.finish_fit(_WAIT_FOR_FIT)
    autosaved = _autosave_at_end(app, state)
    if isinstance(app.crash, CannotGoOn):
        raise app.crash

    parts = []
    if app.autosaver.failure:
        parts.append(exit_text.autosave_failure(app.autosaver.failure, app.autosaver.unsaved))
    if session.export_was_cut_short:
        parts.append("The export had not finished, and was cancelled.")
    if app.crash:
        parts.append(exit_text.crash_report(app.crash))
    parts += exit_text.lesson_records(state)
    if state.lesson and not app.crash:
        parts.append(exit_text.how_to_resume_lesson(state.lesson.progress))
    elif not status:
        parts += _result_and_command(app, state, is_fitted, autosaved)
    elif autosaved:
        from tui_regress.report.exit_summary import resume_command

        parts.append(resume_command(autosaved.work.doc))
    return Ending(state=state.own_work, status=status, text="\n".join(parts), fit_is_unfinished=not is_fitted)


def _autosave_at_end(app: Explorer, state: State) -> _Autosaved | None:
    work = app.session.work_to_save(state)
    app.autosaver.notice_lesson(state)
    path = app.autosaver.close(work)
    return _Autosaved(work, path) if work and path else None


def _result_and_command(app: Explorer, state: State, is_fitted: bool, autosaved: _Autosaved | None) -> list[str]:
    from tui_regress.report.exit_summary import reproducing_command, short_result

    result = None
    if is_fitted:
        result = app.session.result_within(_WAIT_FOR_SUMMARY, lambda: short_result(state.doc))
    if result is None:
        result = exit_text.unfinished_fit(state, autosaved.work if autosaved else None)
    path = autosaved.path if autosaved and autosaved.work.request == state.request else None
    with app.session.cache.in_use():
        return [result, reproducing_command(state.doc, path)]
