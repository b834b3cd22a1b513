"""The picture in the `plot` report."""

from tui_regress.base.rect import Size
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.draw.frame import Frame
from tui_regress.draw.painter import paint_picture
from tui_regress.draw.pane import Pane
from tui_regress.state.state import State
from tui_regress.views import panes
from tui_regress.views.fit_picture import result_picture
from tui_regress.views.scatter import data_scatter


def printed_plot(state: State, size: Size, style: TerminalStyle) -> Frame:
    """The points and the fit, in a frame of exactly this size."""
    frame = Frame.blank(*size)
    scatter = data_scatter(state, frame.rect)
    pane = Pane(
        state=state, id=panes.DATA, rect=frame.rect, frame=frame, glyphs=style.glyphs, has_tints=style.has_tints
    )
    paint_picture(pane, result_picture(state, scatter), scatter.canvas)
    frame.blank_cut_characters()
    return frame
