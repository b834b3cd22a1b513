"""The part of the state that says how the document is shown."""

from typing import Literal, NamedTuple, TypedDict

from msgspec import Struct

from tui_regress.base.window import Window
from tui_regress.formula.terms import Formula
from tui_regress.regression.predictors import ChosenValues

Adjuster = Literal["w", "b"]
ResidualMarks = Literal["squares", "lines", "off"]


def first_slope_cursor(formula: Formula) -> int:
    """Absorbed effects leave no intercept at the top of the coefficients."""
    return 0 if formula.absorbed else 1


class Target(NamedTuple):
    """A value of the response, and the predictor that is solved for to give it."""

    predictor: str
    response: float


class SortOrder(Struct, frozen=True):
    column: str  # a key from `views.row_listing`
    descending: bool


class View(Struct, frozen=True, kw_only=True):
    """None leaves a choice to the data. A cursor wraps round its list, so it stays valid when the list shrinks."""

    page: str = "Fit"  # the name of one of `views.pages.PAGES`
    focus: int = 0  # a cursor among the page's panes
    maximised: bool = False
    selected: int = 0  # the row

    # The Fit page
    window: Window | None = None
    zoomed: bool = False  # the user has set `window`, so it does not follow the points
    map_window: Window | None = None
    pivot_at_mean: bool | None = None
    step_notches: int = 0  # by which w and b step more coarsely than the data suggests
    rate_notches: int = 0  # likewise for the learning rate
    adjuster: Adjuster = "w"  # the slider that the arrows move
    residuals: ResidualMarks = "squares"
    show_map: bool = True
    show_best: bool = True
    show_bands: bool = False
    show_influence: bool = False  # the sidebar has room for what the selected row does to the fit
    raw_y: bool = False
    group_cursor: int = 0  # the category that has a line for each level; one past the last for none

    # The Model page
    coefficient_cursor: int = 1  # among the lines of the table
    open_term: str = ""  # its label
    effect_cursor: int = 0
    target: Target | None = None
    held: ChosenValues = ()
    held_cursor: int = 0
    tried: tuple[str, ...] = ()  # formulas
    tried_cursor: int = 0
    on_shared_rows: bool = False  # the formulas tried are compared on the rows that all of them can use

    # The Check page
    finding_cursor: int = 0

    # The 3D page
    second_axis_cursor: int = 0
    yaw: int = 35  # degrees
    pitch: int = 20
    zoom_notches: int = 0

    # The Rows page
    column_cursor: int = 0
    sort: SortOrder | None = None

    # The Data page
    highlighted_column: str | None = None  # by name, so that it stays when the list is sorted again
    show_correlations: bool = False
    correlation_cursor: int = 0


class ViewChanges(TypedDict, total=False):
    """The fields of `View` again, so that mypy checks each call of `State.with_view`."""

    page: str
    focus: int
    maximised: bool
    selected: int
    window: Window | None
    zoomed: bool
    map_window: Window | None
    pivot_at_mean: bool | None
    step_notches: int
    rate_notches: int
    adjuster: Adjuster
    residuals: ResidualMarks
    show_map: bool
    show_best: bool
    show_bands: bool
    show_influence: bool
    raw_y: bool
    group_cursor: int
    coefficient_cursor: int
    open_term: str
    effect_cursor: int
    target: Target | None
    held: ChosenValues
    held_cursor: int
    tried: tuple[str, ...]
    tried_cursor: int
    on_shared_rows: bool
    finding_cursor: int
    second_axis_cursor: int
    yaw: int
    pitch: int
    zoom_notches: int
    column_cursor: int
    sort: SortOrder | None
    highlighted_column: str | None
    show_correlations: bool
    correlation_cursor: int
