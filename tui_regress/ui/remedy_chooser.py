"""The menu of ways to read a refused file, alone on the terminal, for when there is no data to show behind it."""

from tui_regress.base.errors import InputError, Remedy
from tui_regress.base.records import replace
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.commands.dialog_keys import press_in_dialog
from tui_regress.commands.remedies import remedy_menu
from tui_regress.draw.bars import paint_bottom_line
from tui_regress.draw.dialogs import paint_dialog
from tui_regress.draw.frame import Frame
from tui_regress.state.state import Dialog, State
from tui_regress.storage.first_state import begin
from tui_regress.storage.loading import load, sample_source
from tui_regress.ui.frame_app import FrameApp

_PINNED_HINTS = 1  # how to leave


class RemedyChooser(FrameApp, inherit_bindings=False):
    def __init__(self, error: InputError, style: TerminalStyle) -> None:
        super().__init__(style)
        self.chosen: Remedy | None = None
        # A menu is handled and drawn as part of a state. This one's data is never shown.
        placeholder = begin(load(sample_source("classroom")))
        self._state = placeholder.with_dialog(remedy_menu(error, self._choose))

    def take_turn(self, keys: list[str]) -> None:
        self._state = replace(self._state, size=self.terminal_size)
        for key in keys:
            if self._state.dialog:
                self._press(key)
        if self._state.dialog:
            self._draw(self._state.dialog)
        else:
            self.exit()

    def _press(self, key: str) -> None:
        if key in ("ctrl+c", "q"):
            self._state = self._state.with_dialog(None)
        elif key == "ctrl+z":
            self.suspend_job()
        elif key == "ctrl+l":
            self.frame_widget.repaint()
        else:
            self._state = press_in_dialog(self._state, key)

    def _choose(self, remedy: Remedy, state: State) -> State:
        self.chosen = remedy
        return state

    def _draw(self, dialog: Dialog) -> None:
        screen = Frame.blank(*self._state.size)
        hints = paint_dialog(screen, self._state, dialog)
        paint_bottom_line(screen, "", hints, _PINNED_HINTS)
        screen.blank_cut_characters()
        self.frame_widget.show(screen)
