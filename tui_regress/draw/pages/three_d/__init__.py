"""The 3D page: points about the fitted surface, or with one predictor the loss bowl."""

from tui_regress.base.rect import Size
from tui_regress.draw.pages.three_d.bowl import paint_bowl
from tui_regress.draw.pages.three_d.surface import paint_surface
from tui_regress.draw.pane import Painter, Pane
from tui_regress.regression.results import model_result
from tui_regress.views.hand_fit import hand_fit
from tui_regress.views.model_slice import slice_of
from tui_regress.views.panes import PaneKind

_SMALLEST_SIZE = Size(12, 5)


def paint_three_d(pane: Pane) -> None:
    model = pane.state.model
    if pane.frame.width < _SMALLEST_SIZE.width or pane.frame.height < _SMALLEST_SIZE.height:
        pane.border("3D")
        return
    if len(model.formula.predictors) > 1 and model_result(model).n:
        paint_surface(pane)
        return
    hand = hand_fit(pane.state)
    if hand:
        paint_bowl(pane, hand)
    else:
        reason = slice_of(pane.state).why_no_line
        pane.border("3D").centred(f"{reason} With two predictors (v), the surface shows here.")


PAINTERS: dict[PaneKind, Painter] = {PaneKind.WHOLE_PAGE: paint_three_d}
