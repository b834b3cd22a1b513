"""The Model page's pictures: standardised effects, a category's means, and the prediction along each predictor."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.window import Span, Window
from tui_regress.formula.terms import Variable
from tui_regress.regression import means, profiles
from tui_regress.regression.combinations import Combination
from tui_regress.regression.effects import category_name, standardised_effects
from tui_regress.regression.model import Model
from tui_regress.regression.own_units import forecast, response_units
from tui_regress.regression.predictors import ChosenValues, category_levels, values_at
from tui_regress.state.state import State
from tui_regress.views import marks
from tui_regress.views.cell_text import cell_text
from tui_regress.views.marks import Mark, Picture, Role, Shape
from tui_regress.views.model_slice import predictor_axis, response_axis
from tui_regress.views.term_lines import category_of, selected_line, short_name
from tui_regress.views.ticks import Axis

_MARGIN = 0.05
_MARGIN_FOR_MOVING = 0.08  # so that a few steps of another predictor leave the axis still
_LEVEL_HALF_WIDTH = 0.25
_VALUE_RESOLUTION = 1e5  # a value shows a change of one part in this many
_PAST_ANY_PLOT = 1000  # lines of effects
_LABEL_RISE = 0.3  # of the gap between effects
_MOST_PANELS = 12
_MOST_EFFECTS_IN_FIGURE = 40


def held_text(model: Model, predictor: str, value: float) -> str:
    return cell_text(model.data.table.column(predictor), value, abs(value) / _VALUE_RESOLUTION)


def effect_columns(state: State) -> list[int]:
    """The design columns that have a standardised effect, in the formula's order."""
    return list(standardised_effects(state.model, state.view.held))


def effects_picture(state: State, columns: Sequence[int], selected: int | None = None) -> Picture:
    """The x axis suits all the effects, whichever of them are shown."""
    model = state.model
    effects = standardised_effects(model, state.view.held)
    shown = [effects[column] for column in columns]
    heights = -np.arange(float(len(shown)))
    names = [short_name(model.spec.names[each], model.formula.terms[model.spec.term_of[each]]) for each in columns]
    places = {
        column: (effects[column].estimate, height) for column, height in zip(columns, heights.tolist(), strict=True)
    }
    y_span = Span(0.5 - len(shown), 0.5)
    zero = np.zeros(1)
    picture_marks: list[Mark] = [
        marks.Segments(role=Role.REFERENCE, x=zero, y=zero - _PAST_ANY_PLOT, end_x=zero, end_y=zero + _PAST_ANY_PLOT),
        marks.Segments(
            role=Role.GUIDE,
            x=np.array([each.conf_low for each in shown]),
            y=heights,
            end_x=np.array([each.conf_high for each in shown]),
            end_y=heights,
        ),
        marks.Markers(role=Role.MODEL, places=list(places.values()), shape=Shape.DOT),
    ]
    for estimate, height in places.values():
        picture_marks.append(marks.Label(x=estimate, y=height + _LABEL_RISE, text=f"{estimate:z.2f}"))
    if selected in places:
        picture_marks.append(marks.Markers(role=Role.SELECTED, places=[places[selected]], shape=Shape.RING))
    return Picture(
        title="Standardised effects, 95%",
        x_axis=Axis(f"sd of {model.formula.response.label}"),
        y_axis=Axis("", levels=tuple(zip(heights.tolist(), names, strict=True))),
        window=Window(_span_of([zero, _ends(effects.values())], _MARGIN), y_span),
        marks=picture_marks,
        notes=["per sd, or from the baseline"],
    )


def effects_figure(state: State) -> list[Picture]:
    columns = effect_columns(state)
    if not columns:
        raise InputError("The model has no effects to plot.")
    if len(columns) > _MOST_EFFECTS_IN_FIGURE:
        raise InputError(
            f"A figure has room for {_MOST_EFFECTS_IN_FIGURE} effects, and the model has {len(columns):,}."
        )
    return [effects_picture(state, columns)]


def means_picture(model: Model, category: Variable) -> Picture:
    levels = means.adjusted_means(model, category)
    found = [level.mean for level in levels]
    places = np.arange(float(len(levels)))
    intervals = marks.Intervals(
        role=Role.MODEL,
        x=places,
        estimate=np.array([each.estimate for each in found]),
        low=np.array([each.conf_low for each in found]),
        high=np.array([each.conf_high for each in found]),
        half_width=_LEVEL_HALF_WIDTH,
    )
    return Picture(
        title="Adjusted means, 95%",
        x_axis=Axis(
            category_name(category), levels=tuple(zip(places.tolist(), (each.level for each in levels), strict=True))
        ),
        y_axis=response_axis(model),
        window=Window(Span(-0.5, max(len(levels), 1) - 0.5), _span_of([_ends(found)], _MARGIN_FOR_MOVING)),
        marks=[intervals],
    )


def means_figure(state: State) -> list[Picture]:
    """A panel for each category."""
    model = state.model
    categories = [each for each in model.formula.variables if each.is_category]
    if not categories:
        raise InputError("The model has no category, and so no means to plot.")
    return [_means_with_notes(model, category) for category in categories[:_MOST_PANELS]]


def _means_with_notes(model: Model, category: Variable) -> Picture:
    notes = [f"{category_name(category)}: {note}" for note in means.means_notes(model, category)]
    return replace(means_picture(model, category), notes=notes)


def selected_term_figure(state: State) -> list[Picture]:
    """The means of an open category, and otherwise the effects."""
    category = category_of(state.model, selected_line(state).term)
    if category and category.label == state.view.open_term:
        return [_means_with_notes(state.model, category)]
    return effects_figure(state)


@cached(keep=2)
def profile_pictures(model: Model, predictors: tuple[str, ...], chosen: ChosenValues) -> list[Picture]:
    """They share a y axis, which holds still until a band outgrows it."""
    held = profiles.held_values(model, chosen)
    found = {name: profiles.profile_along(model, name, held) for name in predictors}
    reach = _span_of(_band_ends(found.values()), 0.0)
    y_span = _usual_span(model).grown(reach.low, reach.high)
    value = float(forecast(model, values_at(held, {})).fit[0])
    return [_profile_picture(model, name, profile, held, value, y_span) for name, profile in found.items()]


def profiles_figure(state: State) -> list[Picture]:
    predictors = state.request.formula.predictors
    if not predictors:
        raise InputError("The model has no predictor to plot its prediction along.")
    notes = ["with 95% intervals; in each panel the other predictors are at the values in their titles"]
    return [
        replace(each, notes=notes) for each in profile_pictures(state.model, predictors[:_MOST_PANELS], state.view.held)
    ]


@cached(keep=2)
def _usual_span(model: Model) -> Span:
    held = profiles.held_values(model, ())
    predictors = model.formula.predictors[:_MOST_PANELS]
    return _span_of(_band_ends(profiles.profile_along(model, name, held) for name in predictors), _MARGIN_FOR_MOVING)


def _profile_picture(
    model: Model, predictor: str, profile: profiles.Profile, held: Mapping[str, float], value: float, y_span: Span
) -> Picture:
    x = profile.x
    predicted = profile.forecast
    low = predicted.conf_low.clip(y_span.low - y_span.length, y_span.high + y_span.length)
    high = predicted.conf_high.clip(y_span.low - y_span.length, y_span.high + y_span.length)
    levels = category_levels(model, predictor)
    picture_marks: list[Mark]
    if levels:  # evenly spaced and in their order, whatever their values
        places = np.arange(float(len(levels)))
        x_axis = Axis(predictor, levels=tuple(zip(places.tolist(), (name for _, name in levels), strict=True)))
        x_span = Span(-0.5, len(levels) - 0.5)
        held_place = float(x.tolist().index(held[predictor]))
        picture_marks = [
            marks.Intervals(
                role=Role.MODEL, x=places, estimate=predicted.fit, low=low, high=high, half_width=_LEVEL_HALF_WIDTH
            )
        ]
    else:
        x_axis = predictor_axis(model, predictor)
        x_span = _span_of([x], _MARGIN / 2)
        held_place = held[predictor]
        picture_marks = [
            marks.Band(role=Role.BAND, name="95%", x=x, low=low, high=high),
            marks.Curves(role=Role.MODEL, paths=[(x, predicted.fit)]),
        ]
    picture_marks.append(marks.Markers(role=Role.SELECTED, places=[(held_place, value)], shape=Shape.RING))
    units = response_units(model)
    return Picture(
        title=f"{predictor} = {held_text(model, predictor, held[predictor])}",
        x_axis=x_axis,
        y_axis=Axis(f"median {units.name}" if units.gives_median else units.name, is_date=response_axis(model).is_date),
        window=Window(x_span, y_span),
        marks=picture_marks,
    )


def _band_ends(found: Iterable[profiles.Profile]) -> list[Floats]:
    forecasts = [profile.forecast for profile in found]
    return [values for each in forecasts for values in (each.fit, each.conf_low, each.conf_high)]


def _ends(found: Iterable[Combination]) -> Floats:
    return np.array([value for each in found for value in (each.estimate, each.conf_low, each.conf_high)])


def _span_of(arrays: Sequence[Floats], margin: float) -> Span:
    values = np.concatenate([np.zeros(0), *arrays])
    values = values[np.isfinite(values)]
    if not len(values):
        return Span.centred(math.nan, 1.0)
    return Span.covering(float(values.min()), float(values.max()), margin)
