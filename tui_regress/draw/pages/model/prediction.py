"""What the model says at chosen values of the predictors."""

import numpy as np

from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.numbers import digits_to_resolve, figure
from tui_regress.base.progress import spans
from tui_regress.base.text import shorten
from tui_regress.draw import ink
from tui_regress.draw.frame import Frame
from tui_regress.draw.ink import Ink
from tui_regress.draw.pane import Pane
from tui_regress.regression import predictors
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.results import model_result
from tui_regress.views.cell_text import cell_text
from tui_regress.views.layout import screenful

_ANSWER_ROWS = 3
_WIDEST_LINE = 44
_WIDEST_EVENT = 26
_ARROWS_WIDTH = 4
_VALUE_RESOLUTION = 1e5  # a value shows a change of one part in this many
_ANSWER_LABEL_WIDTH = 15


def paint_prediction(pane: Pane) -> None:
    state = pane.state
    model = state.model
    inside = pane.border("Predict at the average effect" if model.formula.absorbed else "Predict")
    if not model_result(model).n:
        return
    names = model.formula.predictors
    held = {name: predictors.held_value(model, name, state.view.held) for name in names}
    predicted = predictors.predict_with_intervals(model, predictors.values_at(held, {}))
    event = _event(model)
    warning = predictors.extrapolation_warning(model, held)
    if event and not warning and (predicted.value[0] < 0 or predicted.value[0] > 1):
        warning = "Extrapolation: outside 0 to 1."
    cursor = state.view.held_cursor % max(len(names), 1)
    shown = screenful(len(names), cursor, inside.height - _ANSWER_ROWS)
    end = min(inside.width - 1, _WIDEST_LINE)

    for row, index in enumerate(shown):
        name = names[index]
        text = cell_text(model.data.table.column(name), held[name], abs(held[name]) / _VALUE_RESOLUTION)
        text = shorten(text, end // 2 + _ARROWS_WIDTH)
        if pane.focused and index == cursor:
            _write_labelled(inside, row, end, name, f"◄ {text} ►", ink.ACCENT)
        else:
            _write_labelled(inside, row, end, name, f"{text}  ", ink.PLAIN)
    for index, (label, text) in enumerate(_answers(model, predicted, event).items()):
        # In line with the values above, unless that would cut the label.
        text_end = end - len(" ►") if len(text) < end - _ANSWER_LABEL_WIDTH else end
        _write_labelled(inside, len(shown) + index, text_end, label, text, ink.STRONG if index == 0 else ink.PLAIN)

    last_row = len(shown) + _ANSWER_ROWS
    has_room = last_row < inside.height
    if len(shown) < len(names):
        is_title_short = not model.formula.absorbed
        pane.frame.caption([(f"{cursor + 1} of {len(names)}", ink.QUIET)], top=is_title_short, right=True)
    if warning and has_room:
        inside.write_all(1, last_row, [(warning, ink.WARNING)])
    elif warning:
        pane.frame.caption([("extrapolation", ink.WARNING)], right=True)
    elif model.request.weights and not event:
        inside.write_all(1, last_row, [("for one row of average weight", ink.QUIET)])


def _event(model: Model) -> str | None:
    """What the prediction is the probability of, if the response is only ever 0 or 1."""
    if model.spec.response_event:
        return model.spec.response_event
    return f"{model.formula.response.label} is 1" if if_ready(lambda: _is_zero_or_one(model)) else None


@cached(keep=2, cells=cells_of_model)
def _is_zero_or_one(model: Model) -> bool:
    for span in spans(model.row_count):
        response = model.spec.response(model.rows.values(span))
        if model.used is not None:
            response = response[model.used[span]]
        if not np.isin(response, (0, 1)).all():
            return False
    return True


def _write_labelled(inside: Frame, row: int, end: int, label: str, text: str, style: Ink) -> None:
    start = inside.write_right(end, row, text, style)
    inside.write(1, row, shorten(label, start - 2), ink.QUIET)


def _answers(model: Model, predicted: predictors.Predictions, event: str | None) -> dict[str, str]:
    """The prediction and its two intervals, by their labels. One row of a 0/1 response has no interval."""
    value = float(predicted.value[0])
    mean_margin = float(predicted.mean_margin[0])
    digits = digits_to_resolve(value, mean_margin / 10, 5)

    def interval(margin: float) -> str:
        return f"{figure(value - margin, digits)} to {figure(value + margin, digits)}"

    if event:
        return {
            "→ probability": figure(value, digits),
            "that": shorten(event, _WIDEST_EVENT),
            "95% interval": interval(mean_margin),
        }
    return {
        f"→ {model.formula.response.label}": figure(value, digits),
        "95% for mean": interval(mean_margin),
        "95% for one": interval(float(predicted.new_margin[0])),
    }
