"""The numbers that a goal can test and a text can quote, written as the screen writes them. NaN is undefined."""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tui_regress.base.numbers import UNDEFINED, brief, figure, probability
from tui_regress.lessons.fields import one_of
from tui_regress.regression.results import model_result, overall_test
from tui_regress.state.lesson import Scene
from tui_regress.state.state import State
from tui_regress.state.view import View
from tui_regress.views.algebra import algebra_of
from tui_regress.views.draw_summary import sample_summary, shuffle_summary
from tui_regress.views.hand_fit import HandFit, hand_fit
from tui_regress.views.model_slice import slice_of
from tui_regress.views.three_d.surface import degrees_from_edge_on

FIRST = "first_"  # before a name: the value as the step began

_DIGITS = 4
_FULL_TURN = 360
_QUOTED_NAME = re.compile(r"\{(\w+)\}")
_ROOM_FOR_A_NUMBER = "-0.00000"


class Measure(NamedTuple):
    label: str
    value: Callable[[State], float]
    text: Callable[[float], str] = partial(figure, digits=_DIGITS)
    tells_of_best_line: bool = True
    is_of_the_fit: bool = True  # so that only a change to the data or the model can alter it


def _of_hand(read: Callable[[HandFit], float]) -> Callable[[State], float]:
    def value(state: State) -> float:
        hand = hand_fit(state)
        return read(hand) if hand else math.nan

    return value


def _field_of(record_for: Callable[[State], object], field: str, absent: float = math.nan) -> Callable[[State], float]:
    def value(state: State) -> float:
        record = record_for(state)
        return absent if record is None else float(getattr(record, field))

    return value


_of_slope = partial(_field_of, lambda state: slice_of(state).slope_summary)
_of_model = partial(_field_of, lambda state: model_result(state.model))


def _your_mse(hand: HandFit) -> float:
    rms = hand.bowl.rms_of(hand.yours)
    return rms * rms


def _percent_above_best(hand: HandFit) -> float:
    least = hand.surface.mean_loss(hand.surface.best or hand.bowl.best)
    return 100 * (hand.surface.mean_loss(hand.yours) / least - 1) if least else math.nan


def _best_slope(hand: HandFit) -> float:
    return hand.surface.best.slope if hand.surface.best else math.nan


def _best_intercept(hand: HandFit) -> float:
    return hand.surface.best.at(0.0) if hand.surface.best else math.nan


def _t(state: State) -> float:
    summary = slice_of(state).slope_summary
    return summary.estimate / summary.std_error if summary and summary.std_error else math.nan


def _true_slope(state: State) -> float:
    simulation = state.request.data.source.simulation
    return simulation.true_coefficients.get(state.doc.predictor, math.nan) if simulation else math.nan


def _raised_by(state: State) -> float:
    """The selected point, from where the data has it."""
    request = state.request
    row = state.view.selected
    name = state.doc.response_column
    if name is None or row >= len(request.table):
        return math.nan
    return float(state.model.data.cell(name, row) - request.table.column(name).values[row])


def _percent_caught(state: State) -> float:
    summary = sample_summary(state)
    return 100 * summary.caught_count / summary.count if summary and summary.count else math.nan


def _degrees_turned(state: State) -> float:
    """From the first angle, by the shorter way round."""
    one_way = (state.view.yaw - View().yaw) % _FULL_TURN
    return min(one_way, _FULL_TURN - one_way)


def _fixed(decimals: int) -> Callable[[float], str]:
    return lambda value: f"{value:z,.{decimals}f}"


def _of_student(label: str, value: Callable[[State], float], text: Callable[[float], str]) -> Measure:
    return Measure(label, value, text, tells_of_best_line=False, is_of_the_fit=False)


def _near_best(label: str, value: Callable[[State], float], text: Callable[[float], str]) -> Measure:
    return Measure(label, value, text, is_of_the_fit=False)


_FIGURE = partial(figure, digits=_DIGITS)
_COUNT = _fixed(0)
_R_SQUARED = _fixed(4)

MEASURES = {
    "your_slope": _of_student("your w", _of_hand(lambda hand: hand.yours.slope), _FIGURE),
    "your_intercept": _of_student("your b", _of_hand(lambda hand: hand.yours.at(0.0)), _FIGURE),
    "your_mse": _of_student("your MSE", _of_hand(_your_mse), _FIGURE),
    "your_sse": _of_student("your SSE", _of_hand(lambda hand: _your_mse(hand) * hand.bowl.total_weight), _FIGURE),
    "your_r_squared": _of_student("your R²", _of_hand(lambda hand: hand.bowl.r_squared(hand.yours)), _R_SQUARED),
    "percent_above_best": _near_best("% above best", _of_hand(_percent_above_best), _fixed(1)),
    "angle": _near_best("angle", lambda state: algebra_of(state).angle, _fixed(1)),
    "best_slope": Measure("best w", _of_hand(_best_slope)),
    "best_intercept": Measure("best b", _of_hand(_best_intercept)),
    "best_mse": Measure("best MSE", _of_model("mse")),
    "best_sse": Measure("best SSE", _of_model("sse")),
    "best_r_squared": Measure("best R²", _of_model("r_squared"), _R_SQUARED),
    "least_squares_slope": Measure("least-squares w", _of_slope("estimate")),
    "correlation": Measure("r", _of_slope("correlation"), _fixed(3), tells_of_best_line=False),
    "sd_ratio": Measure("sd(y)/sd(x)", _of_hand(lambda hand: hand.y_scale / hand.x_scale), tells_of_best_line=False),
    "standard_error": Measure("std. error", _of_slope("std_error")),
    "interval_low": Measure("95% from", _of_slope("conf_low")),
    "interval_high": Measure("to", _of_slope("conf_high")),
    "t": Measure("t", _t),
    "p": Measure("p", _of_slope("p_value"), probability),
    "f": Measure("F", lambda state: overall_test(state.model).statistic),
    "rows": Measure("rows", _of_model("n"), _COUNT, tells_of_best_line=False),
    "rows_excluded": _of_student("excluded", lambda state: len(state.request.edits.excluded), _COUNT),
    "terms": Measure("terms", lambda state: len(state.request.formula.terms), _COUNT, tells_of_best_line=False),
    "true_slope": _near_best("true w", _true_slope, brief),
    "raised_by": _of_student("raised by", _raised_by, _fixed(1)),
    "noise_added": _of_student("doses of noise", lambda state: len(state.request.edits.noise), _COUNT),
    "gradient_steps": _of_student("steps", lambda state: len(state.doc.descent_trail), _COUNT),
    "samples": _of_student("samples", _field_of(sample_summary, "count", absent=0), _COUNT),
    "sd_of_slopes": _near_best("sd of slopes", _field_of(sample_summary, "sd"), _FIGURE),
    "intervals_caught": _near_best("caught", _field_of(sample_summary, "caught_count"), _COUNT),
    "percent_caught": _near_best("% caught", _percent_caught, _COUNT),
    "shuffles": _of_student("shuffles", _field_of(shuffle_summary, "count", absent=0), _COUNT),
    "shuffles_as_steep": _near_best("as steep", _field_of(shuffle_summary, "as_steep_count"), _COUNT),
    "shuffle_p": _near_best("p by shuffling", _field_of(shuffle_summary, "p_value"), probability),
    "degrees_turned": _of_student("turned", _degrees_turned, _COUNT),
    "degrees_from_edge_on": _near_best("from edge on", degrees_from_edge_on, _COUNT),
}


def written(name: str, state: State) -> str:
    measure = MEASURES[name]
    value = measure.value(state)
    return measure.text(value) if math.isfinite(value) else UNDEFINED


def names_in(text: str) -> list[str]:
    """The measures that a text quotes in braces. Raises `InputError` for one that does not exist."""
    return [_measure_name(quoted) for quoted in _QUOTED_NAME.findall(text)]


def filled_in(text: str, state: State, start: Scene) -> str:
    def number(match: re.Match[str]) -> str:
        source = State(start.doc, start.view) if match[1].startswith(FIRST) else state
        return written(_measure_name(match[1]), source)

    return _QUOTED_NAME.sub(number, text)


def with_room_for_numbers(text: str) -> str:
    return _QUOTED_NAME.sub(_ROOM_FOR_A_NUMBER, text)


def _measure_name(quoted: str) -> str:
    return one_of(quoted.removeprefix(FIRST), MEASURES, "a name in braces")
