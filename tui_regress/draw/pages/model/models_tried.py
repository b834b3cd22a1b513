"""The formulas tried, with their scores and a test against the current one."""

from collections.abc import Sequence

from tui_regress.base.background import if_ready
from tui_regress.base.numbers import digits_to_resolve, figure
from tui_regress.base.text import shorten_middle
from tui_regress.draw import ink, symbols
from tui_regress.draw.pages.model.table import Figures, figures_width, write_table
from tui_regress.draw.pane import Pane
from tui_regress.regression import comparison
from tui_regress.regression.comparison import Score
from tui_regress.state.state import State
from tui_regress.views.layout import screenful

_HEADING_AND_VERDICT_ROWS = 2
_MARGINS_AND_MARK_WIDTH = 4
_AIC_RESOLUTION = 0.1
_CURRENT_MARK = "●"
_NOT_COMPARABLE_MARK = "!"


def paint_models_tried(pane: Pane) -> None:
    state = pane.state
    tried = state.tried
    inside = pane.border("Models tried")
    cursor = state.view.tried_cursor % len(tried)
    shown = screenful(len(tried), cursor, inside.height - _HEADING_AND_VERDICT_ROWS)
    formulas = tried[shown.start : shown.stop]
    current = _score(state, state.request.formula.text)
    scores = [_score(state, formula) for formula in formulas]

    figures = _figures(scores)
    room = inside.width - _MARGINS_AND_MARK_WIDTH - figures_width(figures)
    names = [
        f"{_mark(state, formula, score, current)} {shorten_middle(_short_formula(state, formula), room)}"
        for formula, score in zip(formulas, scores, strict=True)
    ]
    write_table(inside, names, figures, cursor - shown.start, pane.focused)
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
        if verdict_row > row_after_table:
            other_formula = _short_formula(state, other.request.formula.text)
            inside.write_all(1, row_after_table, [(f"{_CURRENT_MARK} against {other_formula}:", ink.QUIET)])
        inside.write_all(1, verdict_row, [(comparison.verdict(other, current), ink.FOCUS)])


def _score(state: State, formula: str) -> Score | None:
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
