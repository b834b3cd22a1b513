"""The Model page."""

from tui_regress.draw.pages.diagnostic_plot import paint_diagnostic
from tui_regress.draw.pages.model.models_tried import paint_models_tried
from tui_regress.draw.pages.model.plots import paint_effects, paint_means
from tui_regress.draw.pages.model.prediction import paint_prediction
from tui_regress.draw.pages.model.summary import paint_summary
from tui_regress.draw.pages.remembered import remembered
from tui_regress.draw.pane import Painter
from tui_regress.state.view import View, ViewChanges
from tui_regress.views.current_picture import FigureSource
from tui_regress.views.model_pictures import effects_figure, means_figure, profiles_figure, selected_term_figure
from tui_regress.views.panes import PaneKind


def _for_prediction(view: View) -> ViewChanges:
    return ViewChanges(held=view.held, held_cursor=view.held_cursor, target=view.target)


def _for_models_tried(view: View) -> ViewChanges:
    return ViewChanges(tried=view.tried, tried_cursor=view.tried_cursor, on_shared_rows=view.on_shared_rows)


PAINTERS: dict[PaneKind, Painter] = {
    PaneKind.SUMMARY: paint_summary,
    PaneKind.PREDICT: remembered(paint_prediction, _for_prediction),
    PaneKind.MODELS_TRIED: remembered(paint_models_tried, _for_models_tried),
    PaneKind.EFFECTS: paint_effects,
    PaneKind.MEANS: paint_means,
    PaneKind.DIAGNOSTIC: paint_diagnostic,
}
FIGURES = (
    FigureSource(pane=PaneKind.SUMMARY, pictures=selected_term_figure),
    FigureSource(name="effects", pane=PaneKind.EFFECTS, pictures=effects_figure),
    FigureSource(name="means", pictures=means_figure),
    FigureSource(name="profiles", pane=PaneKind.PREDICT, pictures=profiles_figure),
)
