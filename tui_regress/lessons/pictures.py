"""The views and panes that a step can name."""

from typing import NamedTuple

from tui_regress.state.state import State
from tui_regress.views import layout, pages, panes
from tui_regress.views.arrangements import ALGEBRA_CARD_COUNT
from tui_regress.views.pages import PAGES, Page, page_of
from tui_regress.views.panes import PaneId, PaneKind

SLOPES = "slopes"  # only a goal can name it, since it is empty until the student draws samples

_CHECK_PLOTS = ("residual plot", "q-q plot", "scale-location plot", "leverage plot")  # in the Check page's order


class NamedPicture(NamedTuple):
    page: Page
    pane: PaneId | None = None
    way_back: str = "Tab comes back to the picture that this step is about."
    fills_page: bool = False


PICTURES = {
    **{page.name.lower(): NamedPicture(page) for page in PAGES},
    "fit": NamedPicture(pages.FIT, panes.DATA),
    "plot": NamedPicture(pages.FIT, panes.DATA),
    "map": NamedPicture(pages.FIT, panes.LOSS_MAP, "This step is about the map: m shows it, and Tab reaches it."),
    SLOPES: NamedPicture(pages.FIT, panes.SLOPES),
    "summary": NamedPicture(pages.MODEL, panes.SUMMARY, fills_page=True),
    **{
        name: NamedPicture(pages.CHECK, PaneId(PaneKind.DIAGNOSTIC, number), fills_page=True)
        for number, name in enumerate(_CHECK_PLOTS)
    },
    **{
        f"card {number + 1}": NamedPicture(
            pages.ALGEBRA, PaneId(PaneKind.ALGEBRA_CARD, number), f"The arrows turn back to card {number + 1}."
        )
        for number in range(ALGEBRA_CARD_COUNT)
    },
}


def showing(state: State, name: str) -> State:
    picture = PICTURES[name]
    state = state.with_view(page=picture.page.name, focus=0, maximised=picture.fills_page, show_map=name != "plot")
    order = layout.focus_order(state)
    return state.with_view(focus=order.index(picture.pane)) if picture.pane in order else state


def is_on_screen(state: State, name: str) -> bool:
    picture = PICTURES[name]
    return page_of(state) is picture.page and (picture.pane is None or picture.pane in layout.pane_areas(state))


def is_reached(state: State, name: str) -> bool:
    """A large screen shows several cards or plots at once, and the student must then turn to this one."""
    pane = PICTURES[name].pane
    if pane and pane.kind in (PaneKind.ALGEBRA_CARD, PaneKind.DIAGNOSTIC):
        return is_on_screen(state, name) and layout.focused_pane(state) == pane
    return is_on_screen(state, name)


def way_back(state: State, name: str) -> str:
    picture = PICTURES[name]
    if page_of(state) is picture.page:
        return picture.way_back
    return f"This step is in the {picture.page.name} view: press {PAGES.index(picture.page) + 1}."
