"""The picture in the `plot` report."""

from tui_regress.base.rect import Size
from tui_regress.draw.frame import Frame
from tui_regress.draw.pages.fit.data_pane import paint_fit_alone
from tui_regress.draw.pane import Pane
from tui_regress.state.state import State
from tui_regress.views import panes


def printed_plot(state: State, size: Size) -> Frame:
    """The points and the fit, in a frame of exactly this size."""
    frame = Frame.blank(*size)
    paint_fit_alone(Pane(state=state, id=panes.DATA, rect=frame.rect, frame=frame))
    frame.blank_cut_characters()
    return frame
