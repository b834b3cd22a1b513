"""Panes that depend on little of the state, and so need no painting for most keys."""

from collections.abc import Callable
from typing import Any, NamedTuple

from tui_regress.base.cache import cached
from tui_regress.base.glyphs import Glyphs
from tui_regress.base.rect import Rect
from tui_regress.draw.frame import Frame
from tui_regress.draw.pane import Painter, Pane
from tui_regress.state.document import Document
from tui_regress.state.state import State
from tui_regress.state.view import View, ViewChanges
from tui_regress.views.panes import PaneId


class _Setting(NamedTuple):
    id: PaneId
    rect: Rect
    focused: bool
    glyphs: Glyphs
    has_tints: bool
    has_free_bottom_border: bool


def remembered(painter: Painter, part_of_view: Callable[[View], ViewChanges]) -> Painter:
    """The painter is given only the document and that part of the view, so what it painted cannot go stale."""

    def paint(pane: Pane) -> None:
        setting = _Setting(pane.id, pane.rect, pane.focused, pane.glyphs, pane.has_tints, pane.has_free_bottom_border)
        view_fields = tuple(part_of_view(pane.state.view).items())
        pane.frame.paste(_painted(painter, setting, pane.state.doc, view_fields))

    return paint


@cached(keep=12)
def _painted(painter: Painter, setting: _Setting, doc: Document, view_fields: tuple[tuple[str, Any], ...]) -> Frame:
    frame = Frame.blank(setting.rect.width, setting.rect.height)
    painter(Pane(state=State(doc, View(**dict(view_fields))), frame=frame, **setting._asdict()))
    return frame
