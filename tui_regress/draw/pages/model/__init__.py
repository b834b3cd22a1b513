"""The Model page."""

from tui_regress.draw.pages.diagnostic_plot import paint_diagnostic
from tui_regress.draw.pages.model.models_tried import paint_models_tried
from tui_regress.draw.pages.model.prediction import paint_prediction
from tui_regress.draw.pages.model.summary import paint_summary
from tui_regress.draw.pane import Painter
from tui_regress.views.panes import PaneKind

PAINTERS: dict[PaneKind, Painter] = {
    PaneKind.SUMMARY: paint_summary,
    PaneKind.PREDICT: paint_prediction,
    PaneKind.MODELS_TRIED: paint_models_tried,
    PaneKind.DIAGNOSTIC: paint_diagnostic,
}
