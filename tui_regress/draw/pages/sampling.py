"""The Fit page's panes for other samples and shuffles."""

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief, figure, probability
from tui_regress.base.records import replace
from tui_regress.base.rect import Rect
from tui_regress.base.text import counted, width
from tui_regress.draw import ink, symbols
from tui_regress.draw.braille import DOTS, joined_dots, places_in_cells
from tui_regress.draw.cell_codes import SPACE
from tui_regress.draw.frame import Frame, Inked
from tui_regress.draw.painter import paint_picture
from tui_regress.draw.pane import Painter, Pane
from tui_regress.state.state import State
from tui_regress.views import layout, panes
from tui_regress.views.canvas import Canvas, canvas_in
from tui_regress.views.current_picture import FIGURE_AREA, FigureSource
from tui_regress.views.draw_summary import SampleSummary, ShuffleSummary, sample_summary, shuffle_summary
from tui_regress.views.marks import Dots, Picture
from tui_regress.views.panes import PaneKind
from tui_regress.views.resampling import method_of
from tui_regress.views.sampling_pictures import (
    histogram_for_print,
    intervals_picture,
    noun_of,
    sample_picture,
    slopes_picture,
)

_DIGITS = 4
_NARROWEST_FIGURE = 6
_GAP = 4
_CELLS_BESIDE_NAME = 6  # in a key
_WIDE_PANE = 80
_NOTE_ROWS_WHEN_WIDE = 3

_Figures = list[list[tuple[str, str]]]  # for each line, its labels and their figures


def _paint_sample(pane: Pane) -> None:
    picture = sample_picture(pane.state)
    key_cells = sum(width(mark.name) + _CELLS_BESIDE_NAME for mark in picture.marks if mark.name)
    key_rows = max(key_cells // pane.rect.inside.width, 1)
    canvas = canvas_in(pane.rect.cut_bottom(key_rows)[0].inside, picture.window, picture.x_axis, picture.y_axis)
    paint_picture(pane, picture, canvas)
    cells = pane.frame.part(Rect(1 + canvas.gutter, 1, canvas.columns, canvas.rows))
    for mark in picture.marks:
        if isinstance(mark, Dots) and cells.chars.shape == (canvas.rows, canvas.columns):
            _draw_behind(cells, canvas, mark, has_braille=pane.glyphs == "unicode")


def _draw_behind(frame: Frame, canvas: Canvas, mark: Dots, has_braille: bool) -> None:
    """Only in blank cells, so that hundreds of points hide no line."""
    cells, in_view = canvas.cells(mark.x, mark.y)
    is_free = frame.chars.take(cells) == SPACE
    dots = joined_dots(cells, DOTS[places_in_cells(canvas, mark.x[in_view], mark.y[in_view])])
    frame.fill(cells[is_free], dots[is_free] if has_braille else ord(symbols.SAMPLE), ink.POINT)


def _paint_slopes(pane: Pane) -> None:
    """Alone on the screen, it has the figures as notes."""
    notes = [] if panes.SLOPE_FIGURES in layout.pane_areas(pane.state) else _notes(pane.state)
    note_rows = len(notes) if pane.rect.width < _WIDE_PANE else min(len(notes), _NOTE_ROWS_WHEN_WIDE)
    picture, canvas = slopes_picture(pane.state, pane.rect.cut_bottom(note_rows)[0])
    paint_picture(pane, replace(picture, notes=notes), canvas)


def _paint_intervals(pane: Pane) -> None:
    paint_picture(pane, intervals_picture(pane.state, pane.rect))


def _paint_figures(pane: Pane) -> None:
    state = pane.state
    method = method_of(state.model, state.doc.draws_are_shuffles)
    inside = pane.border(f"Each {noun_of(state)}: {method.description}")
    lines = _figures(state)
    label_width = max(width(line[0][0]) for line in lines)
    figure_width = max(_NARROWEST_FIGURE, *(width(line[0][1]) for line in lines if len(line) > 1))
    for row, ((label, text), *others) in enumerate(lines):
        parts: list[Inked] = [(f"{label:<{label_width}}  ", ink.QUIET), (f"{text:<{figure_width}}", ink.STRONG)]
        for other_label, other_text in others:
            parts += [(f"{' ' * _GAP}{other_label}  ", ink.QUIET), (other_text, ink.STRONG)]
        inside.write_all(1, row, parts, margin=1)


def _figures(state: State) -> _Figures:
    samples = sample_summary(state)
    if samples:
        return _sample_figures(samples)
    shuffles = shuffle_summary(state)
    assert shuffles is not None
    return _shuffle_figures(shuffles)


def _sample_figures(summary: SampleSummary) -> _Figures:
    caught = f"{summary.caught_count:,} of {summary.interval_count:,}"
    if summary.interval_count:
        caught += f", or {summary.coverage:.0%}"
    if summary.truth_is_known:
        truth = ("true slope", brief(summary.truth))
    else:
        truth = ("standing in for the truth", f"{brief(summary.truth)}, your data's own slope")
    error = ("data's standard error", figure(summary.std_error, _DIGITS))
    return [
        [truth],
        [("sd of the slopes", figure(summary.sd, _DIGITS)), error],
        [("95% intervals that caught it", caught)],
    ]


def _shuffle_figures(summary: ShuffleSummary) -> _Figures:
    counting = f"({summary.as_steep_count:,} + 1) / ({summary.count:,} + 1) = {probability(summary.p_value)}"
    return [
        [("your data's slope", brief(summary.observed))],
        [("as steep, either way", f"{summary.as_steep_count:,} of {counted(summary.count, 'shuffle')}")],
        [("p by counting", counting), ("t test's p", probability(summary.t_test_p_value))],
    ]


def _notes(state: State) -> list[str]:
    return [f"{label}: {text}" for line in _figures(state) for label, text in line]


def _pictures_for_print(state: State) -> list[Picture]:
    if not state.doc.draws or panes.SLOPES not in layout.focus_order(state):
        raise InputError("There are no slopes to draw. In the app, N draws samples, and s saves them.")
    method = method_of(state.model, state.doc.draws_are_shuffles)
    notes = [f"Each {noun_of(state)}: {method.description}", *_notes(state)]
    return [replace(histogram_for_print(slopes_picture(state, FIGURE_AREA)), notes=notes)]


PAINTERS: dict[PaneKind, Painter] = {
    PaneKind.SAMPLE: _paint_sample,
    PaneKind.SLOPES: _paint_slopes,
    PaneKind.INTERVALS: _paint_intervals,
    PaneKind.SLOPE_FIGURES: _paint_figures,
}
FIGURES = (FigureSource(name="slopes", pane=PaneKind.SLOPES, pictures=_pictures_for_print),)
