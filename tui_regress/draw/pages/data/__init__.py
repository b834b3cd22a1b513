"""The Data page: every column, what it would do for the model, and a closer look at one."""

from tui_regress.draw.pages.data.column_table import paint_columns
from tui_regress.draw.pages.data.highlighted import column_figure, paint_correlations, paint_details, paint_plot
from tui_regress.draw.pane import Painter
from tui_regress.views.current_picture import FigureSource
from tui_regress.views.panes import PaneKind

PAINTERS: dict[PaneKind, Painter] = {
    PaneKind.COLUMN_LIST: paint_columns,
    PaneKind.COLUMN_PLOT: paint_plot,
    PaneKind.CORRELATIONS: paint_correlations,
    PaneKind.COLUMN_DETAILS: paint_details,
}
FIGURES = (FigureSource(name="column", pane=PaneKind.COLUMN_PLOT, pictures=column_figure),)
