"""What the model says at chosen values of the predictors; with room, a small curve along each of them."""

import math

import numpy as np

from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.numbers import UNDEFINED, digits_to_resolve, figure
from tui_regress.base.progress import spans
from tui_regress.base.records import replace
from tui_regress.base.rect import Rect
from tui_regress.base.text import shorten, width
from tui_regress.draw import ink
from tui_regress.draw.frame import Frame, Inked
from tui_regress.draw.ink import Ink
from tui_regress.draw.painter import paint_picture
from tui_regress.draw.pane import Pane
from tui_regress.regression import profiles
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.own_units import Forecast, forecast, response_units, units_note
from tui_regress.regression.predictors import values_at
from tui_regress.regression.results import model_result
from tui_regress.views.layout import screenful
from tui_regress.views.model_pictures import held_text, profile_pictures
from tui_regress.views.solved import solution_sentences

_ANSWER_ROWS = 3
_BORDER_ROWS = 2
_WIDEST_LINE = 44
_WIDEST_EVENT = 26
_ARROWS_WIDTH = 4
_FEWEST_DIGITS = 5
_ROUNDING_RATIO = 1e-7

_FEWEST_ROWS_WITH_CURVES = 17
_FEWEST_LIST_ROWS = 5
_MOST_LISTED_BESIDE_CURVES = 4
_NARROWEST_CURVE = 26
_SHORTEST_CURVE = 12
_NARROWEST_WORDS = 30


def paint_prediction(pane: Pane) -> None:
    model = pane.state.model
    names = model.formula.predictors
    if not model_result(model).n:
        pane.border("Predict")
    elif names and pane.focused and pane.rect.height >= _FEWEST_ROWS_WITH_CURVES:
        list_rows = max(min(len(names), _MOST_LISTED_BESIDE_CURVES) + _ANSWER_ROWS, _FEWEST_LIST_ROWS)
        curves, values = pane.frame.rect.cut_bottom(list_rows + _BORDER_ROWS)
        _paint_curves(pane, curves)
        _paint_values(pane.part(values))
    else:
        _paint_values(pane)


def _paint_curves(pane: Pane, area: Rect) -> None:
    state = pane.state
    names = state.request.formula.predictors
    cursor = state.view.held_cursor % (len(names) + 1)
    most_columns = max(area.width // _NARROWEST_CURVE, 1)
    shown = screenful(len(names), min(cursor, len(names) - 1), most_columns * max(area.height // _SHORTEST_CURVE, 1))
    rows = math.ceil(len(shown) / most_columns)
    columns = math.ceil(len(shown) / rows)
    pictures = profile_pictures(state.model, names[shown.start : shown.stop], state.view.held)
    for index, picture in enumerate(pictures):
        row, column = divmod(index, columns)
        left = area.width * column // columns
        top = area.height * row // rows
        cell = Rect(left, top, area.width * (column + 1) // columns - left, area.height * (row + 1) // rows - top)
        if column:  # the first in a row names the axis for all
            picture = replace(picture, y_axis=picture.y_axis._replace(name=""))
        paint_picture(replace(pane.part(cell), focused=shown[index] == cursor), picture)


def _paint_values(pane: Pane) -> None:
    state = pane.state
    model = state.model
    inside = pane.border("Predict at the average effect" if model.formula.absorbed else "Predict")
    names = model.formula.predictors
    held = profiles.held_values(model, state.view.held)
    predicted = forecast(model, values_at(held, {}))
    event = _event(model)
    cursor = state.view.held_cursor % (len(names) + 1)  # the last place is the response's
    shown = screenful(len(names), min(cursor, len(names) - 1), inside.height - _ANSWER_ROWS)
    has_words_beside = inside.width >= _WIDEST_LINE + _NARROWEST_WORDS
    end = min(inside.width // 2 if has_words_beside else inside.width - 1, _WIDEST_LINE)

    for row, index in enumerate(shown):
        name = names[index]
        text = shorten(held_text(model, name, held[name]), end // 2 + _ARROWS_WIDTH)
        if pane.focused and index == cursor:
            _write_labelled(inside, row, end, name, f"◄ {text} ►", ink.ACCENT)
        else:
            _write_labelled(inside, row, end, name, f"{text}  ", ink.PLAIN)
    answers = _answers(model, predicted, event)
    # In line with the values above, unless that would cut a label.
    has_room = all(width(label) + width(text) + _ARROWS_WIDTH <= end for label, text in answers.items())
    text_end = end - len(" ►") if has_room else end
    for index, (label, text) in enumerate(answers.items()):
        style = ink.PLAIN
        if index == 0:
            style = ink.ACCENT if pane.focused and names and cursor == len(names) else ink.STRONG
        _write_labelled(inside, len(shown) + index, text_end, label, text, style)
    if len(shown) < len(names):
        count = f"{min(cursor + 1, len(names))} of {len(names)}"
        pane.frame.caption([(count, ink.QUIET)], top=has_words_beside or not model.formula.absorbed, right=True)

    warning = if_ready(lambda: profiles.prediction_warning(model, held))
    if event and not warning and (predicted.fit[0] < 0 or predicted.fit[0] > 1):
        warning = "Extrapolation: outside 0 to 1."
    words = [(warning, ink.WARNING)] if warning else []
    words += _remarks(pane, has_event=bool(event), is_brief=not has_words_beside)
    if has_words_beside:
        _write_words(inside.part(Rect(end + 1, 0, inside.width - end - 1, inside.height)), words)
    elif len(shown) + _ANSWER_ROWS < inside.height:
        _write_words(inside.part(inside.rect.cut_bottom(inside.height - len(shown) - _ANSWER_ROWS)[1]), words)
    elif warning:
        pane.frame.caption([(_in_brief(warning), ink.WARNING)], right=True)


def _in_brief(warning: str) -> str:
    heading = warning.partition(":")[0]
    return heading if " " in heading else heading.lower()


def _remarks(pane: Pane, has_event: bool, is_brief: bool) -> list[Inked]:
    model = pane.state.model
    remarks = [(sentence, ink.PLAIN) for sentence in solution_sentences(pane.state)]
    if remarks:
        return remarks
    note = units_note(model)
    if note and is_brief:
        remarks.append(("turned back, so not the mean", ink.QUIET))
    elif note:
        remarks.append((f"{note[0].upper()}{note[1:]}.", ink.QUIET))
    if model.request.weights and not has_event:
        remarks.append(("for one row of average weight", ink.QUIET))
    if pane.focused and not all(map(model.formula.is_category, model.formula.predictors)):
        remarks.append((f"= on {response_units(model).name} solves for a predictor.", ink.QUIET))
    return remarks


def _write_words(frame: Frame, words: list[Inked]) -> None:
    row = 0
    for text, style in words:
        row = frame.paragraph(row, text, style)


def _event(model: Model) -> str | None:
    """What the prediction is the probability of, if the response is only ever 0 or 1."""
    if model.spec.response_event:
        return model.spec.response_event
    if response_units(model).scale:
        return None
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


def _answers(model: Model, predicted: Forecast, event: str | None) -> dict[str, str]:
    """The prediction and its two intervals, by their labels. One row of a 0/1 response has no interval."""
    value = float(predicted.fit[0])
    centre_width = float(predicted.conf_high[0] - predicted.conf_low[0])
    # With an effect for each cluster, clustered errors leave the middle of the data no variation but rounding.
    is_only_rounding = centre_width < _ROUNDING_RATIO * float(predicted.pred_high[0] - predicted.pred_low[0]) < math.inf
    digits = _FEWEST_DIGITS if is_only_rounding else digits_to_resolve(value, centre_width / 20, _FEWEST_DIGITS)

    def interval(low: float, high: float) -> str:
        return f"{figure(low, digits)} to {'no limit' if high == math.inf else figure(high, digits)}"

    for_centre = UNDEFINED if is_only_rounding else interval(predicted.conf_low[0], predicted.conf_high[0])
    if event:
        return {
            "→ probability": figure(value, digits),
            "that": shorten(event, _WIDEST_EVENT),
            "95% interval": for_centre,
        }
    units = response_units(model)
    return {
        f"→ {units.name}": figure(value, digits),
        f"95% for {units.centre}": for_centre,
        "95% for one": interval(predicted.pred_low[0], predicted.pred_high[0]),
    }
