"""The Fit page."""

from tui_regress.draw.pages.fit.figures import paint_figures
from tui_regress.draw.pages.fit.plots import paint_data, paint_loss_map
from tui_regress.draw.pages.fit.sliders import paint_sliders
from tui_regress.draw.pane import Painter
from tui_regress.views.panes import PaneKind

PAINTERS: dict[PaneKind, Painter] = {
    PaneKind.DATA: paint_data,
    PaneKind.SLIDERS: paint_sliders,
    PaneKind.LOSS_MAP: paint_loss_map,
    PaneKind.FIGURES: paint_figures,
}
