"""The pictures that go into figures: those of the screen, less what is only there to be handled."""

from collections.abc import Callable, Iterable

import numpy as np
from msgspec import Struct

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.rect import Rect
from tui_regress.base.window import Span, Window
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.state.state import State
from tui_regress.views import layout
from tui_regress.views.check_plots import check_focus_order, diagnostic_in
from tui_regress.views.diagnostic_picture import diagnostic_picture
from tui_regress.views.fit_picture import fit_picture
from tui_regress.views.hand_fit import HandFit, hand_fit
from tui_regress.views.map_picture import map_picture
from tui_regress.views.marks import Band, Curves, Mark, Markers, Picture, Role, Segments, Shape, Squares
from tui_regress.views.model_slice import slice_of
from tui_regress.views.panes import PaneKind
from tui_regress.views.scatter import data_scatter, diagnostic_scatter

# Of a figure's shape, and with cells so fine that fitting ticks to them hardly widens a range.
FIGURE_AREA = Rect(0, 0, 300, 100)

_WIDEST_EQUATION = 64
_BAND_MARGIN = 0.01


class FigureSource(Struct, frozen=True, kw_only=True):
    """One figure that a page offers. A page's module in `draw.pages` lists its own as `FIGURES`."""

    pictures: Callable[[State], list[Picture]]  # one for each panel; raises `InputError` if there is nothing to draw
    name: str = ""  # for `--picture`, if that offers it
    pane: PaneKind | None = None  # whose figure it is, if the export menu offers it


def fit_as_shown(state: State) -> list[Picture]:
    scatter = data_scatter(state, FIGURE_AREA)
    picture = fit_picture(state, scatter)
    marks = [mark for mark in picture.marks if not _is_some_residuals(mark, scatter.fitted_row_count)]
    marks = [_named_in_full(mark) for mark in marks]
    hand = hand_fit(state)
    if hand:
        marks = [_named_with_equation(mark, hand) for mark in marks]
    on_summary = slice_of(state).intercept_text  # which a figure's reader has not got
    return [replace(picture, marks=marks, notes=[note for note in picture.notes if note != on_summary])]


def plain_fit(state: State) -> list[Picture]:
    """Without the residual lines that a file opens with, unless your line has left the fit."""
    if state.view.residuals == "lines" and state.doc.line is None:
        state = state.with_view(residuals="off")
    return fit_as_shown(state)


def fit_with_bands(state: State) -> list[Picture]:
    (picture,) = fit_as_shown(state.with_view(show_bands=True, show_best=True, residuals="off"))
    edges = [edge for mark in picture.marks if isinstance(mark, Band) for edge in (mark.low, mark.high)]
    if state.view.zoomed or not edges:
        return [picture]
    # A curve's band can run far beyond the data, so the range grows by at most half on each side.
    y = picture.window.y
    limits = y.scaled(2)
    heights = np.concatenate([[y.low, y.high], *edges]).clip(limits.low, limits.high)
    wider = Span.covering(float(np.nanmin(heights)), float(np.nanmax(heights)), _BAND_MARGIN)
    return [replace(picture, window=Window(picture.window.x, wider))]


def loss_map(state: State) -> list[Picture]:
    hand = hand_fit(state)
    if hand is None:
        raise InputError(f"There is no loss map. {slice_of(state).why_no_line}")
    return [without_yours_on_best(state, map_picture(hand))]


def without_yours_on_best(state: State, picture: Picture) -> Picture:
    """For a picture in which each line is a place. One marker may have stood for both lines."""
    hand = hand_fit(state)
    if not (hand and state.view.show_best and _lies_on_fit(hand)):
        return picture
    marks = [mark for mark in picture.marks if mark.role is not Role.YOURS]
    if not any(isinstance(mark, Markers) and mark.role is Role.BEST for mark in marks):
        shared = [mark for mark in picture.marks if isinstance(mark, Markers) and mark.role is Role.YOURS]
        marks += [replace(mark, role=Role.BEST, shape=Shape.PLUS, label="best") for mark in shared]
    return replace(picture, marks=marks, notes=[note for note in picture.notes if not note.startswith("yours:")])


def diagnostics_on_screen(state: State) -> list[Picture]:
    shown = [pane for pane in layout.pane_areas(state) if pane.kind is PaneKind.DIAGNOSTIC]
    return _diagnostic_pictures(state, [diagnostic_in(state, pane) for pane in shown])


def standard_diagnostics(state: State) -> list[Picture]:
    chosen = [each for each in _all_diagnostics(state) if each.term is None and each.column is None]
    return _diagnostic_pictures(state, chosen)


def residuals_by_column(state: State) -> list[Picture]:
    return _diagnostic_pictures(state, [each for each in _all_diagnostics(state) if each.column is not None])


def added_variable_plots(state: State) -> list[Picture]:
    return _diagnostic_pictures(state, [each for each in _all_diagnostics(state) if each.term is not None])


def _all_diagnostics(state: State) -> list[Diagnostic]:
    panes = [pane for pane in check_focus_order(state) if pane.kind is PaneKind.DIAGNOSTIC]
    return [diagnostic_in(state, pane) for pane in panes]


def _diagnostic_pictures(state: State, chosen: Iterable[Diagnostic]) -> list[Picture]:
    return [diagnostic_picture(state, each, diagnostic_scatter(state.model, each, FIGURE_AREA)) for each in chosen]


def _is_some_residuals(mark: Mark, row_count: int) -> bool:
    """Among many rows the screen shows the selected one's residual, which would be a stray line in print."""
    return mark.role is Role.RESIDUAL and isinstance(mark, Segments | Squares) and len(mark.x) < row_count


def _named_in_full(mark: Mark) -> Mark:
    """The screen's key has less room."""
    if isinstance(mark, Band):
        return replace(mark, name="95% confidence band" if mark.filled else "95% prediction band")
    if isinstance(mark, Curves) and mark.role is Role.MODEL:
        return replace(mark, name="fitted model")
    return mark


def _lies_on_fit(hand: HandFit) -> bool:
    return hand.yours == hand.surface.best


def _named_with_equation(mark: Mark, hand: HandFit) -> Mark:
    """A figure has no sidebar, so each line's name carries its equation."""
    if mark.role is Role.RESIDUAL:
        return replace(mark, name=mark.name.replace("yours", "the fit" if _lies_on_fit(hand) else "your line"))
    if mark.role is Role.YOURS and _lies_on_fit(hand):
        return replace(mark, role=Role.MODEL, name=_name_of_best(hand))
    if mark.role is Role.YOURS:
        return replace(mark, name=f"your line: {hand.equation(_WIDEST_EQUATION)}")
    if mark.role is Role.BEST:
        return replace(mark, name=_name_of_best(hand))
    return mark


def _name_of_best(hand: HandFit) -> str:
    doc = hand.state.doc
    on_best = replace(hand, state=replace(hand.state, doc=replace(doc, line=None)))
    method = "least squares" if doc.loss == "squared" else f"least {doc.loss} loss"
    return f"{method}: {on_best.equation(_WIDEST_EQUATION)}"
