"""The prompts for the filter and for the weights."""

from collections.abc import Callable

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief
from tui_regress.base.records import replace
from tui_regress.base.text import ELLIPSIS, counted
from tui_regress.commands.axes import with_new_axes
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.table import Table
from tui_regress.formula.conditions import Expression, condition_completions, parse_condition, parse_weights
from tui_regress.formula.lags import with_lag_columns
from tui_regress.regression.fitting import edited_data
from tui_regress.regression.results import model_result
from tui_regress.state.dialogs import Prompt
from tui_regress.state.state import State

_TEXTS_REMEMBERED = 16


def type_filter(state: State) -> State:
    about = 'Keep the rows where, as in R: x > 0 & group %in% c("a", "b") & !is.na(z)'
    return _with_prompt(state, "Filter", about, state.request.where, _with_filter, _filter_preview)


def type_weights(state: State) -> State:
    about = "A column or an expression, such as size or 1/sd^2. Zero leaves a row out."
    return _with_prompt(state, "Weights", about, state.request.weights, with_weights, _weights_preview)


def _with_prompt(
    state: State,
    title: str,
    about: str,
    current: Expression | None,
    submit: Callable[[State, str], State],
    preview: Callable[[State, str], str],
) -> State:
    def complete(now: State, text: str, cursor: int) -> tuple[int, list[str]]:
        return condition_completions(text, cursor, now.request.table)

    text = current.text if current else ""
    prompt = Prompt(title, about, submit, text=text, complete=complete, preview=preview, docked=True)
    return state.with_dialog(prompt)


def _with_filter(state: State, text: str) -> State:
    request = state.request
    where = parse_condition(text, request.table) if text.strip() else None
    if where == request.where:
        return state
    message = "No filter."
    if where:
        count = _count_meeting(edited_data(request), text)
        if not count:
            raise InputError(f"No row meets {where.text}, so there would be nothing to fit.")
        message = f"The filter keeps {_share_of_rows(f'{count:,}', state)}."
    doc = state.doc.with_request(replace(request, where=where)).with_line_released()
    return _with_selection_in_fit(with_new_axes(state.with_doc(doc))).saying(message)


def with_weights(state: State, text: str) -> State:
    request = state.request
    weights = parse_weights(text, request.table) if text.strip() else None
    if weights == request.weights:
        return state
    weighted = state.with_request(replace(request, weights=weights))
    if weights and model_result(state.model).n and not model_result(weighted.model).n:
        raise InputError(f"{weights.text} is above zero in too few rows, so there would be nothing to fit.")
    return _with_selection_in_fit(weighted).saying(f"Weighted by {weights.text}." if weights else "No weights.")


def _with_selection_in_fit(state: State) -> State:
    """The first row of the fit from the selected one on; failing that, its last."""
    used = state.model.used
    if used is None or not used.any():
        return state
    rows = np.flatnonzero(used)
    place = min(int(np.searchsorted(rows, state.view.selected)), len(rows) - 1)
    return replace(state.with_view(selected=int(rows[place])), grabbed=None)


def _share_of_rows(count_text: str, state: State) -> str:
    return f"{count_text} of {counted(state.request.row_count, 'row')}"


def _filter_preview(state: State, text: str) -> str:
    if not text.strip():
        return f"No filter: all {counted(state.request.row_count, 'row')}"
    count = if_ready(lambda: _count_meeting(edited_data(state.request), text))
    return _share_of_rows(ELLIPSIS if count is None else f"{count:,}", state)


def _weights_preview(state: State, text: str) -> str:
    if not text.strip():
        return "No weights: every row counts alike"
    return _weights_in_words(edited_data(state.request), text)


@cached(keep=_TEXTS_REMEMBERED, cells=lambda data: data.table.size)
def _count_meeting(data: EditedTable, text: str) -> int | None:
    values = _values_of(text, parse_condition, data)
    return None if values is None else int(np.count_nonzero(values == 1))


@cached(keep=_TEXTS_REMEMBERED, cells=lambda data: data.table.size)
def _weights_in_words(data: EditedTable, text: str) -> str:
    values = _values_of(text, parse_weights, data)
    if values is None:
        return ELLIPSIS
    known = values[np.isfinite(values)]
    parts = [f"From {brief(known.min())} to {brief(known.max())}"] if len(known) else []
    odd_counts = {
        "negative": int(np.count_nonzero(known < 0)),
        "zero": int(np.count_nonzero(known == 0)),
        "missing": len(values) - len(known),
    }
    parts += [f"{how} in {counted(count, 'row')}" for how, count in odd_counts.items() if count]
    return "; ".join(parts)


def _values_of(text: str, parse: Callable[[str, Table], Expression], data: EditedTable) -> Floats | None:
    """In every row. None for a text that is refused, as most are while half typed."""
    try:
        expression = parse(text, data.table)
    except InputError:
        return None
    table = with_lag_columns(data.to_table(expression.source_columns), expression.lags)
    return expression.learn(table).evaluate({name: table.column(name).values for name in expression.columns})
