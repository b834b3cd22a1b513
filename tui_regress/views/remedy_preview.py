"""What a finding's remedy would do to the coefficient in focus."""

from tui_regress.regression.findings import Remedy
from tui_regress.regression.findings.previews import preview
from tui_regress.state.state import State
from tui_regress.views.selection import coefficient_in_focus


def remedy_preview(state: State, remedy: Remedy) -> str:
    return preview(state.request, remedy, coefficient_in_focus(state).name)
