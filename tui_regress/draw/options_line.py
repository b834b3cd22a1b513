"""The line under the tabs that keeps the filter, the weights and the kind of errors in sight."""

from typing import NamedTuple

from tui_regress.base.background import if_ready
from tui_regress.base.text import shorten, width
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame, Inked, total_width
from tui_regress.regression.errors.table import error_kind, error_tag
from tui_regress.regression.row_selection import Reason
from tui_regress.state.state import State

_SEPARATOR = " · "
_SHORTEST_TEXT = 4


class _Option(NamedTuple):
    label: str
    text: str  # the user's own, and so of any length
    remark: Inked = ("", ink.PLAIN)


def paint_options_line(line: Frame, state: State) -> None:
    """The longest of the user's texts are shortened first, so that each option and its remark shows."""
    options = _options(state)
    longest = min(max(width(option.text) for option in options), line.width)
    while longest > _SHORTEST_TEXT and total_width(_parts(options, longest)) > line.text_width:
        longest -= 1
    line.write_all(1, 0, _parts(options, longest))


def _parts(options: list[_Option], longest_text: int) -> list[Inked]:
    parts = []
    for option in options:
        text = shorten(option.text, longest_text)
        parts += [(_SEPARATOR, ink.QUIET), (option.label, ink.QUIET), (text, ink.ACCENT), option.remark]
    return parts[1:]


def _options(state: State) -> list[_Option]:
    request = state.request
    model = if_ready(lambda: state.model)
    options = []
    if request.where:
        kept = f"{request.row_count - model.left_out.count(Reason.FILTERED):,}" if model else symbols.PENDING
        options.append(_Option("where ", request.where.text, (f" ({kept} of {request.row_count:,})", ink.PLAIN)))
    if request.weights:
        options.append(_Option("weights ", request.weights.text))
    if request.errors.clusters:
        has_too_few = model and if_ready(lambda: error_kind(request).cautions(model))
        remark = " (too few)" if has_too_few else ""
        options.append(_Option("clusters ", ", ".join(request.errors.clusters), (remark, ink.WARNING)))
    elif error_tag(request):
        options.append(_Option("errors ", error_tag(request)))
    return options
