"""The Fit page's two pictures."""

from tui_regress.base.background import if_ready
from tui_regress.base.numbers import brief, figure
from tui_regress.base.records import replace
from tui_regress.draw.painter import paint_picture
from tui_regress.draw.pane import Pane
from tui_regress.views import layout, panes
from tui_regress.views.fit_picture import fit_picture
from tui_regress.views.hand_fit import HandFit, hand_fit
from tui_regress.views.loss_levels import MEAN_LOSS_NAMES
from tui_regress.views.map_picture import map_picture
from tui_regress.views.marks import Markers, Role
from tui_regress.views.scatter import data_scatter


def paint_data(pane: Pane) -> None:
    state = pane.state
    scatter = data_scatter(state)
    picture = fit_picture(state, scatter)
    hand = hand_fit(state)
    if hand and panes.FIGURES not in layout.pane_areas(state):
        picture = replace(picture, notes=[_your_figures(hand), *picture.notes])
    paint_picture(pane, picture, scatter.canvas)


def paint_loss_map(pane: Pane) -> None:
    state = pane.state
    hand = hand_fit(state)
    if hand is None:
        return
    picture = map_picture(hand)
    if panes.FIGURES in layout.pane_areas(state):  # whose headings name these two
        marks = [
            replace(mark, name="") if isinstance(mark, Markers) and mark.role in (Role.YOURS, Role.BEST) else mark
            for mark in picture.marks
        ]
        picture = replace(picture, marks=marks)
    paint_picture(pane, picture, hand.map_canvas(layout.map_area(state)))


def _your_figures(hand: HandFit) -> str:
    """For when the pane that holds them is out of sight."""
    loss = if_ready(lambda: hand.surface.mean_loss(hand.yours))
    place = hand.place_of(hand.yours)
    height_name = "b at mean x" if hand.pivots_at_mean else "b"
    loss_name = MEAN_LOSS_NAMES[hand.surface.loss]
    return f"w {brief(place.slope)}, {height_name} {brief(place.height)}, {loss_name} {figure(loss, 4)}"
