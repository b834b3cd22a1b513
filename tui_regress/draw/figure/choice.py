"""Which pictures a figure holds. Each page's module lists what it offers as `FIGURES`."""

from importlib import import_module

from tui_regress.base.errors import InputError
from tui_regress.state.state import State
from tui_regress.views import layout
from tui_regress.views.current_picture import FigureSource, fit_as_shown
from tui_regress.views.marks import Picture
from tui_regress.views.pages import FIT, PAGES, Page, page_of


def picture_names() -> list[str]:
    return [source.name for page in PAGES for source in _sources_of(page) if source.name]


def named_pictures(state: State, name: str) -> list[Picture]:
    for page in PAGES:
        for source in _sources_of(page):
            if source.name and source.name == name.lower():
                return source.pictures(state.with_view(page=page.name, focus=0))
    raise InputError(f"there is no picture {name!r}; choose from {', '.join(picture_names())}")


def current_pictures(state: State) -> list[Picture]:
    """Of the focused pane, or else of another on screen. A page with no picture gives the Fit page's plot."""
    sources = _sources_of(page_of(state))
    for pane in (layout.focused_pane(state), *layout.pane_areas(state)):
        for source in sources:
            if source.pane is pane.kind:
                return source.pictures(state)
    return fit_as_shown(state.with_view(page=FIT.name, focus=0))


def _sources_of(page: Page) -> tuple[FigureSource, ...]:
    return getattr(import_module(f"tui_regress.draw.pages.{page.module}"), "FIGURES", ())
