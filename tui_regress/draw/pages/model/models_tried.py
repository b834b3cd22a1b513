"""The formulas tried, with their scores and a test against the current one."""

from collections.abc import Sequence

from tui_regress.base.background import if_ready
from tui_regress.base.numbers import digits_to_resolve, figure
from tui_regress.base.records import replace
from tui_regress.base.text import shorten_middle
from tui_regress.draw import ink, symbols
from tui_regress.draw.pages.model.side_by_side import paint_side_by_side
from tui_regress.draw.pages.model.table import Figures, figures_width, table_lines, write_table
from tui_regress.draw.pane import Pane
from tui_regress.regression import comparison
from tui_regress.regression.comparison import Score
from tui_regress.state.state import State
from tui_regress.views.layout import screenful

_HEADING_AND_VERDICT_ROWS = 2
_BORDER_ROWS = 2
_FEWEST_ROWS_WITH_TABLE = 17
_MOST_LISTED_BESIDE_TABLE = 4
_MARGINS_AND_MARK_WIDTH = 4
_AIC_RESOLUTION = 0.1
_CURRENT_MARK = "●"
_NOT_COMPARABLE_MARK = "!"


def paint_models_tried(pane: Pane) -> None:
    """With room, the models' coefficients go side by side under the list."""
    count = len(pane.state.tried)
    if count == 1 or not pane.focused or pane.rect.height < _FEWEST_ROWS_WITH_TABLE:
        _paint_list(pane)
        return
    list_rows = min(count, _MOST_LISTED_BESIDE_TABLE) + _HEADING_AND_VERDICT_ROWS + _BORDER_ROWS
    upper, lower = pane.frame.rect.cut_bottom(pane.rect.height - list_rows)
    _paint_list(pane.part(upper), is_numbered=True)
    paint_side_by_side(replace(pane.part(lower), focused=False))


def _paint_list(pane: Pane, is_numbered: bool = False) -> None:
    state = pane.state
    tried = state.tried
    inside = pane.border("Models tried, on shared rows" if state.view.on_shared_rows else "Models tried")
    cursor = state.view.tried_cursor % len(tried)
    shown = screenful(len(tried), cursor, inside.height - _HEADING_AND_VERDICT_ROWS)
    formulas = tried[shown.start : shown.stop]
    current = _score(state, state.request.formula.text)
    scores = [_score(state, formula) for formula in formulas]

    figures = _figures(scores)
    names = []
    for index, formula, score in zip(shown, formulas, scores, strict=True):
        number = f"({index + 1}) " if is_numbered else ""
        room = inside.width - _MARGINS_AND_MARK_WIDTH - figures_width(figures) - len(number)
        names.append(
            f"{_mark(state, formula, score, current)} {number}{shorten_middle(_short_formula(state, formula), room)}"
        )
    write_table(inside, table_lines(inside.text_width, names, figures), cursor - shown.start, pane.focused)
    if not state.view.on_shared_rows or is_numbered:
        pane.frame.caption([("LOO: leave-one-out RMSE", ink.QUIET)], top=True, right=True)

    row_after_table = 1 + len(shown)
    if len(tried) == 1:
        inside.paragraph(row_after_table + 1, "v or F tries another, to compare.", ink.QUIET)
        return
    # The current formula is compared with the one tried before it.
    is_current = tried[cursor] == state.request.formula.text
    other = _score(state, tried[cursor - 1] if is_current else tried[cursor])
    if other and current:
        verdict_row = min(row_after_table + 1, inside.height - 1)
        against = f"{_CURRENT_MARK} against {_short_formula(state, other.request.formula.text)}:"
        verdict = if_ready(lambda: comparison.verdict(other, current)) or symbols.PENDING
        parts = [(verdict, ink.FOCUS)]
        if verdict_row > row_after_table:
            inside.write_all(1, row_after_table, [(against, ink.QUIET)])
        elif is_numbered:
            other_number = tried.index(other.request.formula.text) + 1
            parts.insert(0, (f"{_CURRENT_MARK} against ({other_number}): ", ink.QUIET))
        inside.write_all(1, verdict_row, parts)


def _score(state: State, formula: str) -> Score | None:
    if state.view.on_shared_rows:
        return if_ready(lambda: comparison.scores_on_shared_rows(state.comparison).get(formula))
    return if_ready(lambda: comparison.score(state.request, formula))


def _figures(scores: Sequence[Score | None]) -> Figures:
    pending = symbols.PENDING
    return {
        "adj R²": [figure(score.result.adj_r_squared, 3) if score else pending for score in scores],
        "AIC": [_aic_text(score.result.aic) if score else pending for score in scores],
        "LOO": [figure(score.leave_one_out_error, 4) if score else pending for score in scores],
    }


def _aic_text(aic: float) -> str:
    return figure(aic, digits_to_resolve(aic, _AIC_RESOLUTION))


def _mark(state: State, formula: str, score: Score | None, current: Score | None) -> str:
    if formula == state.request.formula.text:
        return _CURRENT_MARK
    if score and current and comparison.why_not_comparable(score, current):
        return _NOT_COMPARABLE_MARK
    return " "


def _short_formula(state: State, formula: str) -> str:
    """Without the response, where it is the current one."""
    current_response = state.request.formula.text.partition("~")[0]
    return formula.removeprefix(current_response)
