"""The plots of standardised effects and of adjusted means."""

from tui_regress.base.cache import cached
from tui_regress.base.numbers import figure
from tui_regress.base.records import replace
from tui_regress.base.rect import Rect
from tui_regress.base.text import shorten_middle, width
from tui_regress.base.window import Span, Window
from tui_regress.draw.painter import paint_picture
from tui_regress.draw.pane import Pane
from tui_regress.regression.effects import standardised_effects
from tui_regress.state.state import State
from tui_regress.views.canvas import AXIS_AND_LABEL_ROWS, Canvas
from tui_regress.views.layout import screenful
from tui_regress.views.model_pictures import effect_columns, effects_picture, means_picture
from tui_regress.views.rulers import ruler
from tui_regress.views.term_lines import LineKind, category_of, selected_line
from tui_regress.views.ticks import Axis

_DIGITS = 3
_MOST_ROWS_PER_EFFECT = 3
_PLACE_IN_ROW = 0.55  # from its top: level with the middle of a marker


def paint_effects(pane: Pane) -> None:
    state = pane.state
    columns = effect_columns(state)
    if not columns:
        pane.border("Standardised effects").centred("The model has no effects to plot.")
        return
    if pane.focused:
        selected: int | None = columns[state.view.effect_cursor % len(columns)]
    else:
        line = selected_line(state)
        selected = line.column if line.kind in (LineKind.WHOLE_TERM, LineKind.COEFFICIENT) else None
    rows = max(pane.rect.inside.height - AXIS_AND_LABEL_ROWS, 1)
    shown = screenful(len(columns), columns.index(selected) if selected in columns else 0, rows)
    picture = effects_picture(state, columns[shown.start : shown.stop], selected)
    if len(shown) < len(columns):
        picture = replace(picture, title=f"{picture.title}, {shown.start + 1}–{shown.stop} of {len(columns)}")
    if pane.focused and selected is not None:
        picture = replace(picture, title=f"{picture.title}: {_effect_text(state, selected)}")
    canvas = _canvas_with_whole_rows(pane.rect.inside, picture.x_axis, picture.window.x, picture.y_axis, rows)
    paint_picture(pane, picture, canvas)


def _effect_text(state: State, column: int) -> str:
    effect = standardised_effects(state.model, state.view.held)[column]
    low, high = (figure(end, _DIGITS) for end in (effect.conf_low, effect.conf_high))
    return f"{figure(effect.estimate, _DIGITS)} ({low} to {high})"


@cached(keep=2)
def _canvas_with_whole_rows(area: Rect, x_axis: Axis, x_span: Span, y_axis: Axis, rows: int) -> Canvas:
    """Each effect is in the middle of a row of cells, beside as much of its name as there is room for."""
    ticks = tuple((height, shorten_middle(name, area.width // 3)) for height, name in y_axis.levels)
    gutter = max(width(name) for _, name in ticks) + 2
    rows_each = min(rows // len(ticks), _MOST_ROWS_PER_EFFECT)
    rows_above = (rows - rows_each * (len(ticks) - 1) - 1) // 2
    top = (rows_above + _PLACE_IN_ROW) / rows_each
    columns = max(area.width - gutter - 1, 1)
    x = ruler(x_axis, x_span, columns, horizontal=True)
    window = Window(x.span, Span(top - rows / rows_each, top))
    return Canvas(window=window, columns=columns, rows=rows, gutter=gutter, x_ticks=x.ticks, y_ticks=ticks)


def paint_means(pane: Pane) -> None:
    model = pane.state.model
    category = category_of(model, selected_line(pane.state).term)
    assert category is not None
    paint_picture(pane, means_picture(model, category))
