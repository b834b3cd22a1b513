"""The Fit page."""

from tui_regress.draw.pages import sampling
from tui_regress.draw.pages.fit.figures import paint_figures
from tui_regress.draw.pages.fit.plots import paint_data, paint_loss_map
from tui_regress.draw.pages.fit.sliders import paint_sliders
from tui_regress.draw.pane import Painter
from tui_regress.views.current_picture import FigureSource, fit_as_shown, fit_with_bands, loss_map, plain_fit
from tui_regress.views.panes import PaneKind

PAINTERS: dict[PaneKind, Painter] = {
    PaneKind.DATA: paint_data,
    PaneKind.SLIDERS: paint_sliders,
    PaneKind.LOSS_MAP: paint_loss_map,
    PaneKind.FIGURES: paint_figures,
    **sampling.PAINTERS,
}
FIGURES = (
    FigureSource(pane=PaneKind.DATA, pictures=fit_as_shown),
    FigureSource(name="fit", pictures=plain_fit),
    FigureSource(name="bands", pictures=fit_with_bands),
    FigureSource(name="map", pane=PaneKind.LOSS_MAP, pictures=loss_map),
    *sampling.FIGURES,
)
