"""The pages, which users call views. A new page is one entry here and its painters in `draw/pages`."""

from collections.abc import Callable, Mapping

from msgspec import Struct, field

from tui_regress.base.rect import Rect
from tui_regress.state.state import State
from tui_regress.views import (
    arrangements,
    check_plots,
    data_arrangement,
    model_arrangement,
    rows_arrangement,
    sampling_layout,
)
from tui_regress.views.page_help import PageHelp
from tui_regress.views.panes import WHOLE_PAGE, PaneId, PaneKind


class Page(Struct, frozen=True, eq=False, kw_only=True):
    name: str  # on its tab, and in saved files
    module: str  # in `draw.pages`; it is imported when the page is first shown
    help: PageHelp
    pane_help: Mapping[PaneKind, PageHelp] = field(default_factory=dict)  # where a pane takes over the page
    hints: tuple[str, ...] = ()  # which commands the bottom line offers, most useful first
    focus_order: Callable[[State], tuple[PaneId, ...]] = lambda _: (WHOLE_PAGE,)  # the panes that Tab reaches
    arrange: Callable[[State, Rect], dict[PaneId, Rect]] = lambda _, area: {WHOLE_PAGE: area}
    shows_your_line: bool = False  # so the keys for it work, and the loss map's ranges hold still
    shows_chosen_loss: bool = False  # the other pages are always of least squares
    moves_points: bool = False  # so the ranges of the Fit page's plot hold still


FIT = Page(
    name="Fit",
    module="fit",
    help=PageHelp(
        shows=(
            "Each point is a row of the data. The orange line is yours to move, and the best line is the one "
            "with the least loss. On the map every place is a line: blue fits well, and red badly."
        ),
        keys={
            "w W b B": "Tilt your line, or raise and lower it",
            "f": "Snap it to the best line",
            "arrows enter": "Select a point, and choose what to do with it",
            "N": "Draw a new sample, to see how the slope varies",
            "u": "Undo anything",
            "Q O": "Take a lesson, or open or type your own data",
        },
        words={
            "residual": "A point's height above the line",
            "SSE, MSE": "The sum, and the mean, of the squared residuals",
            "loss": "How badly a line fits; the MSE, unless you choose another",
            "R²": "The share of y's variation that the line accounts for",
        },
    ),
    pane_help={
        PaneKind.SLOPES: PageHelp(
            shows=(
                "Other samples, and how their slopes vary. On the left is the latest, with its line; each adds "
                "its slope to the histogram. Shuffling y breaks its link with x, so those slopes are what chance "
                "alone gives."
            ),
            keys={
                "N": "Draw one more",
                "space": "Draw 100 more",
                "y": "Shuffle y, or go back to new samples",
                "escape": "Go back to your data",
            },
            words={
                "sd": "Standard deviation: the usual distance from the mean",
                "std. error": "The slopes' sd, as estimated from your one sample",
                "95% interval": "A range made to catch the true slope in 95% of samples",
                "bootstrap": "Drawing from your own rows, when the truth is unknown",
                "p": "How often chance alone gives a slope as steep as yours",
            },
        )
    },
    hints=(
        "add rows",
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
    help=PageHelp(
        shows=(
            "The fitted model in numbers: a line for each term, and a sentence that reads the selected one. "
            "Under it are predictions and the models that you have tried."
        ),
        keys={
            "arrows enter": "Select a term, and open or plot it",
            "tab": "Go to the next pane",
            "v F": "Choose the variables, or type a formula",
            "H": "Choose robust or clustered errors, or weights",
            "e": "Export a table, a figure or a script",
        },
        words={
            "Estimate": "The change in y per unit, other predictors being equal",
            "Std.Err": "How much the estimate would vary from sample to sample",
            "t, F": "The estimate in standard errors; the like for a whole term",
            "p": "How often chance alone gives so large a t or F",
            "2.5% 97.5%": "The ends of the 95% interval",
            "VIF": "How much overlap with other predictors swells its variance",
        },
    ),
    hints=("pane", "variables", "formula", "filter", "errors", "fragility", "export"),
    focus_order=model_arrangement.model_focus_order,
    arrange=model_arrangement.arrange_model,
)
CHECK = Page(
    name="Check",
    module="check",
    help=PageHelp(
        shows=(
            "Plots of the residuals, which look like shapeless noise if the model is sound. Findings says "
            "what is amiss, and offers a remedy for each."
        ),
        keys={
            "tab": "Go to the next plot, and at last to the findings",
            "enter": "Apply the marked finding's remedy",
            "arrows": "Select a point; in Findings, mark another",
            "i": "Select the most influential row, and then the next",
            "x u": "Exclude the selected row, and undo",
        },
        words={
            "fitted": "What the model predicts for a row",
            "residual": "A row's y, less its fitted value",
            "Q-Q": "Sorted residuals against a normal sample's: straight is good",
            "leverage": "How unusual a row's predictors are, from 0 to 1",
            "Cook's D": "How far the fit would move without the row",
        },
    ),
    hints=("select", "remedy", "pane", "influence", "exclude", "undo", "enlarge", "variables"),
    focus_order=check_plots.check_focus_order,
    arrange=arrangements.arrange_check,
)
THREE_D = Page(
    name="3D",
    module="three_d",
    help=PageHelp(
        shows=(
            "With two predictors or more, the rows around the fitted surface. With one, the loss bowl: each "
            "place on the floor is a line, and the height is its loss."
        ),
        keys={
            "arrows": "Turn the scene",
            "+ -": "Zoom in and out",
            ", . enter": "Select a row, and choose what to do with it",
            "t y": "Put other predictors on the two axes",
            "0": "Turn back to the start",
        },
        words={
            "surface": "What the model predicts at each pair of values",
            "above, below": "Rows whose residual is positive, or negative",
            "loss": "How badly a line fits; the best is at the bowl's bottom",
        },
    ),
    hints=("turn", "zoom", "row", "exclude", "predictor", "other axis", "influence", "undo"),
    shows_your_line=True,
    shows_chosen_loss=True,
)
ALGEBRA = Page(
    name="Algebra",
    module="algebra",
    help=PageHelp(
        shows=(
            "Least squares worked out on cards, in this data's own numbers. They follow your line and the "
            "points as you move them."
        ),
        keys={
            "arrows enter": "Go to another card",
            "w W b B": "Move your line",
            "f": "Snap it to the best line",
            "u": "Undo",
        },
        words={
            "X": "The predictors as a matrix, with a column of ones",
            "β": "The coefficients: the intercept and the slopes",
            "e": "The residuals, y less the fitted values",
            "ᵀ": "Transposed: rows become columns",
            "projection": "The nearest that a mix of X's columns can come to y",
        },
    ),
    hints=("card", "line", "fit", "grab", "noise", "undo"),
    focus_order=arrangements.algebra_focus_order,
    arrange=arrangements.arrange_algebra,
    shows_your_line=True,
    moves_points=True,
)
ROWS = Page(
    name="Rows",
    module="rows",
    help=PageHelp(
        shows=("Every row of the data, with what the model makes of it. The selected row is the same in every view."),
        keys={
            "arrows": "Choose a row and a column",
            "enter": "Sort by the column",
            "=": "Retype the cell; the file is never changed",
            "x": "Exclude the row from the fit, or restore it",
            "/ &": "Find a row, or keep only the rows that meet a condition",
            "a D": "In a typed table: add rows, and delete one",
        },
        words={
            "fitted": "What the model predicts for the row",
            "residual": "Its y, less its fitted value",
            "leverage": "How unusual its predictors are, from 0 to 1",
            "Cook's D": "How far the fit would move without it",
        },
    ),
    hints=("move", "add rows", "retype", "delete", "sort", "exclude", "undo", "filter", "find", "page", "influence"),
    arrange=rows_arrangement.arrange_rows,
)
DATA = Page(
    name="Data",
    module="data",
    help=PageHelp(
        shows=(
            "Every column, with those that would help the model most at the top. With the list is a plot of"
            " the highlighted one."
        ),
        keys={
            "arrows": "Highlight a column",
            "enter": "Add it to the model, or drop it",
            "y": "Make it the response",
            "t": "Take its log or square, or absorb, cluster or weight by it",
            "/": "Find a column by typing",
            "1 2": "See the model as a picture, or in numbers",
        },
        words={
            "response": "The column to be explained: y",
            "predictor": "A column that explains it, marked ●",
            "adds R²": "How much more of y's variation adding it accounts for",
            "r": "Correlation: how near a straight line, from -1 to 1",
        },
    ),
    hints=("add/drop", "response", "transform", "correlations", "column", "undo", "search", "filter", "pane", "export"),
    focus_order=data_arrangement.data_focus_order,
    arrange=data_arrangement.arrange_data,
)

PAGES = (FIT, MODEL, CHECK, THREE_D, ALGEBRA, ROWS, DATA)  # in the order of their number keys

_BY_NAME = {page.name: page for page in PAGES}


def page_of(state: State) -> Page:
    """A saved file may name a page that this release lacks."""
    return _BY_NAME.get(state.view.page, FIT)
