"""What a step starts from: read from its fields, and later built from its data."""

from typing import Literal, get_args

from msgspec import Struct

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.window import Span, Window
from tui_regress.lessons import pictures
from tui_regress.lessons.data_sources import DATA_FIELDS, DataFolder, DataName
from tui_regress.lessons.fields import Fields, number_from, one_of
from tui_regress.lessons.goals import PIVOTS, row_number
from tui_regress.regression.options import ERROR_CHOICES, ModelOptions
from tui_regress.state.document import starting_line
from tui_regress.state.lesson import BestLine, Scene
from tui_regress.state.state import State
from tui_regress.state.view import ResidualMarks
from tui_regress.stats.line import Line
from tui_regress.stats.losses import Loss
from tui_regress.views.hand_fit import HandFit, hand_fit
from tui_regress.views.model_slice import slice_of
from tui_regress.views.pages import FIT

SCENE_FIELDS = (
    *DATA_FIELDS,
    "model",
    "filter",
    "weights",
    "errors",
    "exclude",
    "move",
    "select",
    "view",
    "line",
    "best_line",
    "residuals",
    "loss",
    "pivot",
    "learning_rate",
)

_NamedLine = Literal["best", "flat"]

_RATE_NOTCHES = {"low": -4, "usual": 0, "high": 4}
_OFF_CENTRE = 0.15  # of the map's ranges


class SceneRecipe(Struct, frozen=True, kw_only=True):
    data: DataName
    model: str
    options: ModelOptions
    excluded: tuple[int, ...]  # rows here are numbered from 1
    moved: tuple[tuple[int, float], ...]  # a row, and its y
    selected: int | None
    picture: str
    line: Line | _NamedLine | None  # None for the data's own
    best_line: BestLine
    residuals: ResidualMarks
    loss: Loss | None
    pivot: str | None
    rate_notches: int


def recipe_from(fields: Fields, data: DataName, model: str) -> SceneRecipe:
    given = fields.given
    picture = fields.choice("view", [name for name in pictures.PICTURES if name != pictures.SLOPES], "plot")
    best_line: BestLine = fields.choice("best_line", get_args(BestLine), "shown")
    line = _line_from(given["line"]) if "line" in given else None
    if best_line != "shown" and pictures.PICTURES[picture].page is not FIT:
        raise InputError(f'view "{picture}" would give the best line away. To hide it, the view is: plot, map, fit')
    if best_line != "shown" and line == "best":
        raise InputError('line = "best" would give the best line away. Give "flat", or [slope, intercept]')
    return SceneRecipe(
        data=data,
        model=model,
        options=ModelOptions(
            where=fields.text("filter") or None,
            weights=fields.text("weights") or None,
            errors=one_of(given["errors"], ERROR_CHOICES, "errors") if "errors" in given else None,
        ),
        excluded=tuple(row_number(row, "exclude") for row in fields.items("exclude")),
        moved=tuple(_move_from(move) for move in fields.items("move")),
        selected=row_number(given["select"], "select") if "select" in given else None,
        picture=picture,
        line=line,
        best_line=best_line,
        residuals=fields.choice("residuals", get_args(ResidualMarks), "lines"),
        loss=one_of(given["loss"], get_args(Loss), "loss") if "loss" in given else None,
        pivot=one_of(given["pivot"], PIVOTS, "pivot") if "pivot" in given else None,
        rate_notches=_RATE_NOTCHES[fields.choice("learning_rate", _RATE_NOTCHES, "usual")],
    )


def build_scene(recipe: SceneRecipe, folder: DataFolder) -> Scene:
    state = folder.open(recipe.data, recipe.model)
    state = state.with_request(recipe.options.applied_to(state.request.excluding(recipe.excluded)))
    for row, y in recipe.moved:
        state = _with_point_moved(state, row, y)
    if recipe.selected:
        check_row(recipe.selected, state, "select")
        state = state.with_view(selected=recipe.selected - 1)
    if recipe.loss:
        state = state.with_doc(state.doc.with_loss(recipe.loss))
    if recipe.pivot:
        state = state.with_view(pivot_at_mean=recipe.pivot == "mean")
    state = state.with_view(
        residuals=recipe.residuals, rate_notches=recipe.rate_notches, show_best=recipe.best_line == "shown"
    )
    state = pictures.showing(_with_line(state, recipe), recipe.picture)
    if recipe.picture == "map":
        _required_hand_fit(state, 'view = "map"')
    if not state.view.show_best:
        state = _with_map_off_centre(state)
    return Scene(state.doc, state.view)


def check_row(number: int, state: State, what: str) -> None:
    if number > state.request.row_count:
        raise InputError(f"{what} names row {number:,}, but the rows run from 1 to {state.request.row_count:,}")


def _line_from(value: object) -> Line | _NamedLine:
    if isinstance(value, list) and len(value) == 2:
        return Line(slope=number_from(value[0], "the slope"), x=0.0, y=number_from(value[1], "the intercept"))
    if value == "best":
        return "best"
    if value == "flat":
        return "flat"
    raise InputError('line must be "best", "flat", or [slope, intercept] such as [0.5, 2]')


def _move_from(value: object) -> tuple[int, float]:
    given = Fields(value, ("row", "y"), "move").given
    if len(given) < 2:
        raise InputError("move needs a row and its new y, such as move = { row = 3, y = 12.5 }")
    return row_number(given["row"], "row"), number_from(given["y"], "y")


def _with_point_moved(state: State, row: int, y: float) -> State:
    check_row(row, state, "move")
    request = state.request
    column = state.doc.response_column
    if column is None:
        raise InputError(f"move needs a response that is a column of numbers, not {request.formula.response.label}")
    return state.with_request(replace(request, edits=request.edits.with_cells(row - 1, {column: y})))


def _with_line(state: State, recipe: SceneRecipe) -> State:
    """With the best line hidden, yours cannot be left to follow it."""
    line = recipe.line
    if line is None and recipe.best_line != "shown":
        line = state.doc.line or starting_line(state.request) or "flat"
    if line is None:
        return state
    if line == "best":
        return state.with_doc(state.doc.with_line(None))
    hand = _required_hand_fit(state, "line" if recipe.line else "best_line")
    return state.with_doc(state.doc.with_line(replace(hand.bowl.best, slope=0.0) if line == "flat" else line))


def _required_hand_fit(state: State, what: str) -> HandFit:
    hand = hand_fit(state)
    if hand is None:
        raise InputError(f"{what} needs a model that is a straight line. {slice_of(state).why_no_line}")
    return hand


def _with_map_off_centre(state: State) -> State:
    """Left to themselves, the map and the sliders have the best line at their very middle."""
    hand = _required_hand_fit(state, "best_line")
    window = hand.map_window
    yours = hand.place_of(hand.yours)
    return state.with_view(map_window=Window(_towards(window.x, yours.slope), _towards(window.y, yours.height)))


def _towards(span: Span, value: float) -> Span:
    shift = _OFF_CENTRE * span.length
    return span.moved_to(span.middle + shift if value > span.middle else span.middle - shift)
