"""Commands that add, correct and delete the rows of a typed table. They change the data, and so are not edits."""

from collections.abc import Callable, Sequence
from functools import partial

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.text import counted
from tui_regress.commands import moving, row_text
from tui_regress.commands.axes import with_new_axes
from tui_regress.commands.history import with_selection_in_range
from tui_regress.commands.navigation import show_page
from tui_regress.data.edits import Edits
from tui_regress.data.row_set import RowSet
from tui_regress.data.typed_rows import TypedRow, TypedRows
from tui_regress.regression.notes import row_name
from tui_regress.state.dialogs import Hint, Prompt
from tui_regress.state.state import State
from tui_regress.storage.loading import load_again
from tui_regress.views import pages
from tui_regress.views.row_listing import ColumnRole, column_at_cursor

_EXAMPLE_NUMBERS = ("160", "162", "12.5", "…")
_HINTS = (Hint("enter", "add the row"), Hint("paste", "many at once"), Hint("esc", "done"))
_HINTS_FOR_CORRECTING = (Hint("enter", "add the row"), Hint("ctrl+u enter", "leave it out"), Hint("esc", "done"))


def is_typed(state: State) -> bool:
    return state.request.data.source.typed is not None


def has_typed_rows(state: State) -> bool:
    return is_typed(state) and state.request.row_count > 0


def add_rows_or_point(state: State) -> State:
    return ask_for_rows(state) if is_typed(state) else moving.add_point(show_page(state, pages.FIT))


def ask_for_rows(state: State, news: str = "", faulty_lines: Sequence[str] = ()) -> State:
    """The prompt comes back after each row. Pasted lines that could not be read come up in it, one by one."""
    typed = _typed_rows(state)
    text = faulty_lines[0] if faulty_lines else ""
    waiting = tuple(faulty_lines[1:])
    title = f"Row {len(typed.rows) + 1}: {', '.join(typed.columns)}"
    if faulty_lines:
        title += f" ({counted(len(faulty_lines), 'line')} to correct)"
    example = " ".join(_EXAMPLE_NUMBERS[: len(typed.columns)])
    prompt = Prompt(
        title,
        news or f"The numbers, after a name if you like: {example}, or Ada {example}",
        partial(_with_line_typed, waiting),
        text=text,
        submit_lines=partial(_with_lines_pasted, waiting),
        hints=_HINTS_FOR_CORRECTING if faulty_lines else _HINTS,
        error=_fault_in(text, typed) if faulty_lines else "",
        docked=True,
    )
    return replace(state, grabbed=None, panning=False).with_dialog(prompt)


def correct_cell(state: State) -> State:
    """On a column that is not typed, such as the row's number, the whole row is retyped, and so can gain a name."""
    typed = _typed_rows(state)
    row = typed.rows[_selected_index(state)]
    column = column_at_cursor(state)
    if column.role is ColumnRole.LABEL:
        return _ask_for_correction(state, "Its name; leave it empty for none.", row.name, _with_name_typed)
    if column.role is ColumnRole.DATA and column.name in typed.columns:
        about = f"Its {column.name}: a number, or {row_text.MISSING} for missing."
        text = row_text.value_text(row.values[typed.columns.index(column.name)])
        return _ask_for_correction(state, about, text, _with_value_typed)
    return correct_row(state)


def correct_row(state: State) -> State:
    typed = _typed_rows(state)
    text = row_text.row_text(typed.rows[_selected_index(state)])
    return _ask_for_correction(state, f"Any name, then {', '.join(typed.columns)}.", text, _with_row_typed)


def delete_row(state: State) -> State:
    if not is_typed(state):
        raise InputError("Only typed rows can be deleted. x excludes this one from the fit.")
    rows = _typed_rows(state).rows
    index = _selected_index(state)
    message = f"Deleted {row_name(state.request.table, index)}; u brings it back."
    edits = _edits_after_deleting(state.request.edits, index)
    return with_selection_in_range(_with_rows(state, (*rows[:index], *rows[index + 1 :]), edits)).saying(message)


def _typed_rows(state: State) -> TypedRows:
    typed = state.request.data.source.typed
    assert typed is not None
    return typed


def _selected_index(state: State) -> int:
    if state.view.selected >= len(state.request.table):
        raise InputError("There are no rows. a adds some.")
    return state.view.selected


def _ask_for_correction(state: State, about: str, text: str, submit: Callable[[State, str], State]) -> State:
    title = f"Correct {row_name(state.request.table, state.view.selected)}"
    prompt = Prompt(title, about, submit, text=text, text_is_suggestion=True, docked=True)
    return state.with_dialog(prompt)


def _fault_in(text: str, typed: TypedRows) -> str:
    try:
        row_text.parse_row(text, typed.columns)
    except InputError as error:
        return str(error)
    return ""


def _with_line_typed(waiting: Sequence[str], state: State, text: str) -> State:
    """An empty line ends the typing, unless lines are waiting to be corrected."""
    typed = _typed_rows(state)
    if not text.strip() and not waiting:
        return state
    if not text.strip() or row_text.is_heading(text, typed.columns):
        return ask_for_rows(state, faulty_lines=waiting)
    return ask_for_rows(_with_rows_added(state, [row_text.parse_row(text, typed.columns)]), faulty_lines=waiting)


def _with_lines_pasted(waiting: Sequence[str], state: State, unfinished: str, text: str) -> State:
    """A line that was being typed comes back after the paste."""
    pasted = row_text.parse_paste(text, _typed_rows(state).columns)
    news = f"Added {counted(len(pasted.rows), 'row')}"
    news += "; the first line was a heading." if pasted.had_heading else "."
    lines = [line for line in (*pasted.faulty_lines, unfinished, *waiting) if line.strip()]
    return ask_for_rows(_with_rows_added(state, pasted.rows), news, lines)


def _with_rows_added(state: State, rows: Sequence[TypedRow]) -> State:
    if not rows:
        return state
    all_rows = (*_typed_rows(state).rows, *rows)
    return _with_rows(state, all_rows, state.request.edits).with_view(selected=len(all_rows) - 1)


def _with_name_typed(state: State, text: str) -> State:
    row = _typed_rows(state).rows[state.view.selected]
    return _with_selected_row(state, row._replace(name=row_text.parse_name(text)))


def _with_value_typed(state: State, text: str) -> State:
    typed = _typed_rows(state)
    row = typed.rows[state.view.selected]
    values = list(row.values)
    values[typed.columns.index(column_at_cursor(state).name)] = row_text.parse_value(text)
    return _with_selected_row(state, row._replace(values=tuple(values)))


def _with_row_typed(state: State, text: str) -> State:
    return _with_selected_row(state, row_text.parse_row(text, _typed_rows(state).columns))


def _with_selected_row(state: State, new: TypedRow) -> State:
    """A value that is corrected replaces any that its point was dragged to."""
    typed = _typed_rows(state)
    index = state.view.selected
    old = typed.rows[index]
    if new == old:
        return state
    corrected = [name for name, one, other in zip(typed.columns, old.values, new.values, strict=True) if one != other]
    edits = state.request.edits.without_cells(index, corrected)
    state = _with_rows(state, (*typed.rows[:index], new, *typed.rows[index + 1 :]), edits)
    return state.saying(f"Row {index + 1}: {row_text.row_text(old)} → {row_text.row_text(new)}.")


def _with_rows(state: State, rows: Sequence[TypedRow], edits: Edits) -> State:
    data = state.request.data
    source = replace(data.source, typed=_typed_rows(state).with_rows(rows))
    request = replace(state.request, data=load_again(data, source), edits=edits)
    return with_new_axes(replace(state, grabbed=None).with_request(request))


def _edits_after_deleting(edits: Edits, deleted: int) -> Edits:
    """Those of later rows move up with their rows."""

    def renumbered(row: int) -> int:
        return row - 1 if row > deleted else row

    cells = [
        (renumbered(row), name, value)
        for name, values in edits.cells
        for row, value in values.items()
        if row != deleted
    ]
    excluded = RowSet.of(renumbered(row) for row in edits.excluded if row != deleted)
    return replace(Edits.of_cells(cells), excluded=excluded, noise=edits.noise)
