"""The pages, which users call views. A new page is one entry here and its painters in `draw/pages`."""

from collections.abc import Callable
from dataclasses import dataclass

from tui_regress.base.rect import Rect
from tui_regress.state.state import State
from tui_regress.views import arrangements, data_arrangement, model_arrangement, sampling_layout
from tui_regress.views.panes import WHOLE_PAGE, PaneId


@dataclass(frozen=True, eq=False, kw_only=True)
class Page:
    name: str  # on its tab, and in saved files
    module: str  # in `draw.pages`; it is imported when the page is first shown
    hints: tuple[str, ...] = ()  # which commands the bottom line offers, most useful first
    focus_order: Callable[[State], tuple[PaneId, ...]] = lambda _: (WHOLE_PAGE,)  # the panes that Tab reaches
    arrange: Callable[[State, Rect], dict[PaneId, Rect]] = lambda _, area: {WHOLE_PAGE: area}
    shows_your_line: bool = False  # so the keys for it work, and the loss map's ranges hold still
    shows_chosen_loss: bool = False  # the other pages are always of least squares
    moves_points: bool = False  # so the ranges of the Fit page's plot hold still


FIT = Page(
    name="Fit",
    module="fit",
    hints=(
        "select",
        "grab",
        "line",
        "fit",
        "noise",
        "undo",
        "pane",
        "influence",
        "exclude",
        "variables",
        "filter",
        "export",
    ),
    focus_order=sampling_layout.fit_focus_order,
    arrange=sampling_layout.arrange_fit,
    shows_your_line=True,
    shows_chosen_loss=True,
    moves_points=True,
)
MODEL = Page(
    name="Model",
    module="model",
    hints=("pane", "variables", "formula", "filter", "errors", "fragility", "export"),
    focus_order=model_arrangement.model_focus_order,
    arrange=model_arrangement.arrange_model,
)
CHECK = Page(
    name="Check",
    module="check",
    hints=("select", "pane", "influence", "exclude", "undo", "enlarge", "variables"),
    focus_order=arrangements.check_focus_order,
    arrange=arrangements.arrange_check,
)
THREE_D = Page(
    name="3D",
    module="three_d",
    hints=("turn", "zoom", "row", "exclude", "predictor", "other axis", "influence", "undo"),
    shows_your_line=True,
    shows_chosen_loss=True,
)
ALGEBRA = Page(
    name="Algebra",
    module="algebra",
    hints=("card", "line", "fit", "grab", "noise", "undo"),
    focus_order=arrangements.algebra_focus_order,
    arrange=arrangements.arrange_algebra,
    shows_your_line=True,
    moves_points=True,
)
ROWS = Page(
    name="Rows",
    module="rows",
    hints=("move", "sort", "retype", "exclude", "undo", "filter", "find", "page", "influence"),
)
DATA = Page(
    name="Data",
    module="data",
    hints=("add/drop", "response", "transform", "correlations", "column", "undo", "search", "filter", "pane", "export"),
    focus_order=data_arrangement.data_focus_order,
    arrange=data_arrangement.arrange_data,
)

PAGES = (FIT, MODEL, CHECK, THREE_D, ALGEBRA, ROWS, DATA)  # in the order of their number keys

_BY_NAME = {page.name: page for page in PAGES}


def page_of(state: State) -> Page:
    """A saved file may name a page that this release lacks."""
    return _BY_NAME.get(state.view.page, FIT)
