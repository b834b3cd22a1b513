"""A diagnostic plot. The Check, Model and Rows pages show them."""

from tui_regress.base.records import replace
from tui_regress.draw.pages.signs import spelled_out
from tui_regress.draw.painter import paint_picture
from tui_regress.draw.pane import Pane
from tui_regress.views import layout
from tui_regress.views.check_plots import diagnostic_in
from tui_regress.views.diagnostic_picture import diagnostic_picture
from tui_regress.views.scatter import diagnostic_scatter


def paint_diagnostic(pane: Pane) -> None:
    state = pane.state
    diagnostic = diagnostic_in(state, pane.id)
    scatter = diagnostic_scatter(state.model, diagnostic, pane.rect)
    picture = diagnostic_picture(state, diagnostic, scatter)
    title = _numbered(pane, picture.title)
    if picture.marks:
        y_axis = picture.y_axis._replace(name=spelled_out(picture.y_axis.name, pane.glyphs))
        paint_picture(pane, replace(picture, title=title, y_axis=y_axis), scatter.canvas)
    else:
        pane.border(title).centred(picture.warning)


def _numbered(pane: Pane, title: str) -> str:
    """Only where Tab steps through the plots."""
    order = [each for each in layout.focus_order(pane.state) if each.kind is pane.id.kind]
    if pane.id in order:
        return f"{order.index(pane.id) + 1}/{len(order)} {title}"
    return title
