"""Every use of a name that Textual does not promise to keep. These are why it is pinned to one minor release."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from rich.console import RenderableType
from textual.app import App
from textual.driver import Driver
from textual.screen import Screen


class AppWithHooks(App[None], inherit_bindings=False):
    crash: Exception | None = None

    @property
    def terminal_driver(self) -> Driver | None:
        """None until the app runs."""
        return self._driver

    def should_paint(self) -> bool:
        """Asked each time that Textual is about to send its own rendering of the screen."""
        return True

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        is_about_to_send = renderable is not None and not self._batch_count
        if is_about_to_send and self.should_paint():
            super()._display(screen, renderable)

    def end_with_crash(self, error: Exception) -> None:
        self.crash = self.crash or error
        self.exit(return_code=1)

    def _handle_exception(self, error: Exception) -> None:
        """In place of Textual's, which prints local variables and so the user's data."""
        self.end_with_crash(error)


@contextmanager
def parser_replaced(win32: ModuleType, parser: object) -> Iterator[None]:
    """Textual's input thread on Windows makes its parser itself, by this name in its module."""
    names = vars(win32)
    original = names["XTermParser"]
    names["XTermParser"] = lambda debug: parser
    try:
        yield
    finally:
        names["XTermParser"] = original
