"""Pictures of other samples and shuffles: the latest one's points, the histogram of slopes, and the intervals."""

import math
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.numbers import brief
from tui_regress.base.records import replace
from tui_regress.base.rect import Rect
from tui_regress.base.text import counted
from tui_regress.base.window import Span, Window
from tui_regress.state.document import Draw
from tui_regress.state.state import State
from tui_regress.stats.line import Line
from tui_regress.views.canvas import Canvas, canvas_in
from tui_regress.views.draw_summary import catches, is_as_steep, slopes_of, true_slope
from tui_regress.views.marks import Bars, Curves, Dots, Lines, Mark, Markers, Picture, Role, Segments, Shape, Upright
from tui_regress.views.model_slice import slice_of
from tui_regress.views.points import MOST_MARKED_ROWS, extent, window_around
from tui_regress.views.resampling import DrawnPoints, drawn_points, true_line
from tui_regress.views.ticks import Axis

_MOST_EARLIER_LINES = 12
_ROOM_TO_SPARE = 1.25  # times the length of a range
_REACH = 4  # of the slopes' axis, each way, in their expected sd
_EDGE_MARGIN = 0.04
_MOST_BARS = 40
_WIDEST_COUNT = 1000  # the gutter has room for three digits from the start, so that the bars hold still
_BAR_HEADROOM_ROWS = 1  # for the axis's title
_ROUND_COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 25, 30, 40, 50, 100, 200, 500, 1000, 2000)
_ROWS_PER_COUNT_TICK = 3
_MOST_COUNT_TICKS = 6
_COLUMNS_PER_INTERVAL = 2
_MOST_INTERVALS = 100
_INTERVALS_PER_MOVE = 5
_COLUMNS_BESIDE_INTERVALS = 10


class PlacedPicture(NamedTuple):
    picture: Picture
    canvas: Canvas


class _Reference(NamedTuple):
    """The slope that the others are judged against."""

    slope: float
    name: str
    role: Role


def sample_picture(state: State) -> Picture:
    model_slice = slice_of(state)
    doc = state.doc
    *earlier, latest = doc.draws
    marks: list[Mark] = []
    if earlier:
        lines = tuple(draw.line for draw in earlier[-_MOST_EARLIER_LINES:])
        marks.append(Lines(role=Role.SAMPLE, name="earlier", lines=lines))
    reference = _reference(state)
    reference_line = _reference_line(state, reference)
    marks.append(Lines(role=Role.MODEL, name="its line", lines=(latest.line,)))
    marks.append(Lines(role=reference.role, name=reference.name, dashed=True, lines=(reference_line,)))
    points = drawn_points(model_slice, doc.draws_are_shuffles, latest)
    if points is not None:
        marks += _point_marks(points)

    bounds = extent(model_slice.model, model_slice.points, False)
    window = window_around(bounds, model_slice.points.x_axis)
    if reference.role is Role.TRUTH:  # new points may lie beyond the data's
        window = Window(window.x, window.y.scaled(_ROOM_TO_SPARE))
    else:
        window = Window(window.x, Span.covering(bounds.bottom, bounds.top, _EDGE_MARGIN))
    return Picture(
        title=f"{noun_of(state).capitalize()} {len(doc.draws):,}: slope {brief(latest.line.slope)}",
        x_axis=model_slice.points.x_axis,
        y_axis=model_slice.points.y_axis,
        window=window,
        marks=marks,
    )


def slopes_picture(state: State, area: Rect) -> PlacedPicture:
    """Each bar is a whole number of the area's columns wide, and a row stands for a round count."""
    slopes = slopes_of(state)
    reference = _reference(state)
    x_axis = Axis("slope")
    y_axis = Axis(f"{noun_of(state)}s")
    wanted = Window(_slope_span(state, reference), Span(0, _WIDEST_COUNT / 2))
    canvas = canvas_in(area.inside, wanted, x_axis, y_axis)
    columns_per_bar = math.ceil(canvas.columns / _MOST_BARS)
    edges = canvas.window.x.low + canvas.cell_width * np.arange(0, canvas.columns + columns_per_bar, columns_per_bar)
    counts = _counts(slopes, edges)

    marks: list[Mark] = [Bars(role=Role.DATA, edges=edges, heights=counts)]
    if state.doc.draws_are_shuffles:
        as_steep = _counts(slopes[is_as_steep(slopes, reference.slope)], edges)
        marks.append(Bars(role=Role.MODEL, name="as steep", edges=edges, heights=as_steep))
        marks.append(Upright(role=Role.REFERENCE, x=-reference.slope))
    marks.append(Upright(role=reference.role, name=reference.name, x=reference.slope))
    canvas = _with_count_axis(canvas, float(counts.max()))
    title = f"Slopes of {counted(len(slopes), noun_of(state))}"
    return PlacedPicture(Picture(title=title, x_axis=x_axis, y_axis=y_axis, window=canvas.window, marks=marks), canvas)


def intervals_picture(state: State, area: Rect) -> Picture:
    """Of the latest samples, as many as have room. They move along several at a time, and hold still in between."""
    reference = _reference(state)
    room = min(max((area.width - _COLUMNS_BESIDE_INTERVALS) // _COLUMNS_PER_INTERVAL, 1), _MOST_INTERVALS)
    step = min(_INTERVALS_PER_MOVE, room)
    passed = max(math.ceil((len(state.doc.draws) - room) / step), 0) * step
    numbered = list(enumerate(state.doc.draws[passed:], start=passed + 1))
    caught = [(number, draw) for number, draw in numbered if catches(draw, reference.slope)]
    missed = [(number, draw) for number, draw in numbered if not catches(draw, reference.slope) and draw.margin]
    first = numbered[0][0]
    return Picture(
        title="Each sample's 95% interval",
        x_axis=Axis("sample"),
        y_axis=Axis("slope"),
        window=Window(Span(first - 1, first + room), _slope_span(state, reference).scaled(_ROOM_TO_SPARE)),
        marks=[
            Lines(role=reference.role, name=reference.name, lines=(Line(0.0, 0.0, reference.slope),)),
            _interval_marks(caught, Role.DATA, "caught it"),
            _interval_marks(missed, Role.MODEL, "missed"),
        ],
    )


def noun_of(state: State) -> str:
    return "shuffle" if state.doc.draws_are_shuffles else "sample"


def _reference(state: State) -> _Reference:
    truth = None if state.doc.draws_are_shuffles else true_slope(state)
    if truth is not None:
        return _Reference(truth, "truth", Role.TRUTH)
    return _Reference(_best_line(state).slope, "your data", Role.BEST)


def _reference_line(state: State, reference: _Reference) -> Line:
    truth = true_line(state.request) if reference.role is Role.TRUTH else None
    return truth or replace(_best_line(state), slope=reference.slope)


def _best_line(state: State) -> Line:
    bowl = slice_of(state).bowl
    assert bowl is not None
    return bowl.best


def _point_marks(points: DrawnPoints) -> list[Mark]:
    def places(chosen: Mask | slice) -> list[tuple[float, float]]:
        return list(zip(points.x[chosen].tolist(), points.y[chosen].tolist(), strict=True))

    times = points.times_drawn
    if len(points.x) > MOST_MARKED_ROWS:
        drawn = slice(None) if times is None else times > 0
        return [Dots(x=points.x[drawn], y=points.y[drawn])]
    if times is None:
        return [Markers(role=Role.DATA, shape=Shape.DOT, places=places(slice(None)))]
    return [
        Markers(role=Role.EXCLUDED, name="not drawn", shape=Shape.HOLLOW, places=places(times == 0)),
        Markers(role=Role.DATA, shape=Shape.SMALL_DOT, name="once", places=places(times == 1)),
        Markers(role=Role.DATA, shape=Shape.DOT, name="repeated", places=places(times > 1)),
    ]


def _slope_span(state: State, reference: _Reference) -> Span:
    """It holds still until a slope falls outside it."""
    summary = slice_of(state).slope_summary
    assert summary is not None
    slopes = slopes_of(state)
    if state.doc.draws_are_shuffles:
        # With no effect of x, what x explains counts as noise too.
        spread = math.hypot(summary.std_error, summary.estimate / math.sqrt(max(state.model.fit.df, 1)))
        steepest = max(float(np.abs(slopes).max()), abs(reference.slope))
        return Span.centred(0.0, float(np.fmax(_REACH * spread, steepest * (1 + 2 * _EDGE_MARGIN))))
    furthest = float(np.abs(slopes - reference.slope).max())
    return Span.centred(reference.slope, float(np.fmax(_REACH * summary.std_error, furthest * (1 + 2 * _EDGE_MARGIN))))


def _counts(slopes: Floats, edges: Floats) -> Floats:
    bars = np.searchsorted(edges, slopes, side="right") - 1
    return np.bincount(bars.clip(0, len(edges) - 2), minlength=len(edges) - 1).astype(np.float64)


def _with_count_axis(canvas: Canvas, tallest: float) -> Canvas:
    """From 0 at the very bottom. A tick names the count of a bar that just fills its row."""
    least = tallest / max(canvas.rows - _BAR_HEADROOM_ROWS, 1)
    per_row = next((count for count in _ROUND_COUNTS if count >= least), _ROUND_COUNTS[-1])
    rows_per_tick = max(_ROWS_PER_COUNT_TICK, canvas.rows // _MOST_COUNT_TICKS)
    tick_rows = range(rows_per_tick, canvas.rows + 1, rows_per_tick)
    ticks = tuple(((row - 0.5) * per_row, str(row * per_row)) for row in tick_rows) if canvas.y_ticks else ()
    return canvas._replace(window=Window(canvas.window.x, Span(0, canvas.rows * per_row)), y_ticks=ticks)


def _interval_marks(numbered: list[tuple[int, Draw]], role: Role, name: str) -> Mark:
    slopes = np.array([draw.line.slope for _, draw in numbered])
    margins = np.array([draw.margin for _, draw in numbered], np.float64)
    numbers = np.array([number for number, _ in numbered], np.float64)
    segments = Segments(role=role, x=numbers, y=slopes - margins, end_x=numbers, end_y=slopes + margins)
    return Curves(role=role, name=name if numbered else "", paths=[segments.path])  # finer than upright segments


def histogram_for_print(placed: PlacedPicture) -> Picture:
    """A figure's rows are too fine to stand for a count each, so its axis ends just above the tallest bar."""
    picture = placed.picture
    tallest = max(float(mark.heights.max()) for mark in picture.marks if isinstance(mark, Bars))
    return replace(picture, window=Window(picture.window.x, Span(0, tallest * _ROOM_TO_SPARE)))
