"""The app's own parts of what stays in the terminal after it has ended."""

import os
import traceback

from tui_regress.base.text import printable, shorten
from tui_regress.state.changes import Change, changes_in
from tui_regress.state.lesson import Progress
from tui_regress.state.state import State

_MOST_STACK_FRAMES = 6
_LONGEST_FORMULA = 200  # cells
_CHANGE_NAMES = {
    Change.GIVEN_FORMULA: "the formula",
    Change.FORMULA: "the formula",
    Change.ERRORS: "the kind of errors",
    Change.EXCLUDED: "excluded rows",
    Change.MOVED: "moved points",
    Change.ADDED: "added points",
    Change.LOSS: "the loss",
    Change.LINE: "your line",
}


def crash_report(error: BaseException) -> str:
    """Where it happened, without the exception's message, which may quote the data."""
    lines = [f"tui-regress stopped on a fault of its own: {type(error).__name__}"]
    for frame in traceback.extract_tb(error.__traceback__)[-_MOST_STACK_FRAMES:]:
        lines.append(f"  {os.path.basename(frame.filename)}:{frame.lineno} in {frame.name}")
    return "\n".join(lines)


def autosave_failure(failure: str, unsaved: list[State]) -> str:
    lines = [f"Your work was not kept: {failure}"]
    for work in unsaved:
        changes = changes_in(work.doc)
        names = dict.fromkeys(_CHANGE_NAMES.get(change, change.value) for change in Change if change in changes)
        lines.append(f"  Unsaved in {work.request.data.source.title}: {', '.join(names) or 'only the view'}")
    if not unsaved:
        lines.append("  Unsaved: your place in the lesson")
    return "\n".join(map(printable, lines))


def lesson_records(state: State) -> list[str]:
    if not state.lessons_played:
        return []
    from tui_regress.lessons import record

    return ["\n".join(record.record_lines(each)) for each in state.lessons_played if record.has_answers(each)]


def how_to_resume_lesson(progress: Progress) -> str:
    from tui_regress.report.shell_quoting import can_be_quoted, command_text

    word = progress.lesson.path or "--lesson"
    command = command_text(["tui-regress", word]) if can_be_quoted(word) else "The same command"
    if progress.is_finished:
        return f"{command} offers to save these answers, or to start again."
    return f"{command} goes on from step {progress.number + 1}."


def unfinished_fit(work: State, autosaved: State | None) -> str:
    text = f"The fit of {_formula_of(work)} had not finished."
    if autosaved and autosaved.request.formula != work.request.formula:
        text += f" The kept copy has the model before it, {_formula_of(autosaved)}."
    return text


def _formula_of(work: State) -> str:
    return printable(shorten(work.request.formula.text, _LONGEST_FORMULA))
