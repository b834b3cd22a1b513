"""The list of columns, each on one line: its spread, its figures, and what it would do for the model."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.glyphs import Glyphs
from tui_regress.base.numbers import brief, date_text, figure
from tui_regress.base.rect import Rect, Size
from tui_regress.base.text import counted, shorten, shorten_middle, width, wrap
from tui_regress.data.table import Column
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame
from tui_regress.draw.pages.highlight import HIGHLIGHT_GROUND
from tui_regress.draw.pane import Pane
from tui_regress.regression.columns.gains import Gain, Obstacle
from tui_regress.regression.columns.profile import Population, Profile, column_profile
from tui_regress.regression.columns.sample import column_named
from tui_regress.regression.request import ModelRequest
from tui_regress.regression.results import model_result
from tui_regress.state.dialogs import Search
from tui_regress.state.state import State
from tui_regress.views.column_list import (
    FILTER,
    PREDICTOR,
    RESPONSE,
    ColumnList,
    column_list,
    highlighted_column,
    score_in_words,
)
from tui_regress.views.column_words import SEPARATOR, commonest_levels
from tui_regress.views.data_arrangement import MOST_SEARCH_ERROR_ROWS
from tui_regress.views.layout import screenful

_MARGIN = 2  # at the left, for the mark of a column that is in the model
_NARROWEST_NAME = 6
_NAME_SHARE = 0.36  # of the width, at most
_FEWEST_BARS = 8
_MOST_BARS = 16
_MOST_BAR_WIDTH = 2
_FEWEST_VALUES_PER_BAR = 3
_FEWEST_CELLS_FOR_LEVELS = 20
_GAIN_WIDTH = 10
_WIDE_GAIN_WIDTH = 14
_WIDE_LIST = 60
_GAIN_TEXT_WIDTH = 6  # of "+0.54" and a gap
_LEAST_FULL_BAR = 0.2  # so that the best of several slight gains does not look large
_COUNT_WIDTH = 5
_FIGURE_WIDTH = 6
_WIDE_FIGURE_WIDTH = 8
_DIGITS = 3
_YEAR_LENGTH = 4

# From no rows to the most. Lines that touch stop short of the top, so that each histogram stands apart.
_BAR_HEIGHTS = " ▁▂▃▄▅▆▇█"
_BAR_HEIGHTS_WHEN_CLOSE = " ▁▂▃▄▅▆"
_PLAIN_BAR_HEIGHTS = " _.:|#"


class _Field(NamedTuple):
    heading: str
    width: int  # with the gap before it
    text: Callable[[Column, Profile, int], str]  # given the cells that it may take
    is_for_numbers: bool = True  # a column of text has its commonest levels there


class _Layout(NamedTuple):
    name_width: int
    spread_width: int
    fields: list[_Field]
    gain_width: int

    @property
    def spread_start(self) -> int:
        return _MARGIN + self.name_width + 1

    @property
    def fields_start(self) -> int:
        return self.spread_start + self.spread_width

    @property
    def gain_start(self) -> int:
        return self.fields_start + sum(field.width for field in self.fields) + 1


def paint_columns(pane: Pane) -> None:
    state = pane.state
    listed = column_list(state)
    inside = pane.border(f"What goes with {state.request.formula.response.label}")
    if isinstance(state.dialog, Search):
        inside = _paint_search(inside, state.dialog)
    if not listed.names:
        inside.write(_MARGIN, 0, "No column matches.", ink.QUIET)
        return

    room = inside.height - 1
    row_step = 2 if 2 * len(listed.names) - 1 <= room else 1
    cursor = listed.places[highlighted_column(state)]
    shown = screenful(len(listed.names), cursor, room)
    inside.paste(_list_cells(state.request, listed, shown, Size(inside.width, inside.height), row_step, pane.glyphs))
    line = inside.part(Rect(0, 1 + (cursor - shown.start) * row_step, inside.width, 1))
    _highlight(line, listed, listed.names[cursor], pane.has_tints)
    _paint_captions(pane, cursor, listed, is_cut=len(shown) < len(listed.names))


@cached(keep=2)
def _list_cells(
    request: ModelRequest, listed: ColumnList, shown: range, size: Size, row_step: int, glyphs: Glyphs
) -> Frame:
    """With no column highlighted."""
    cells = Frame.blank(*size)
    layout = _layout(size.width, listed.widest_name)
    _paint_headings(cells, layout, listed)
    bar_heights = _bar_heights(glyphs, is_close=row_step == 1)
    population = Population.of(request)
    is_waiting = False  # one profile is computed at a time, so that a key does not leave many to cancel
    for index, place in enumerate(shown):
        name = listed.names[place]
        column = column_named(request, name)
        line = cells.part(Rect(0, 1 + index * row_step, size.width, 1))
        profile = None if is_waiting or column.fault else if_ready(partial(column_profile, population, name))
        if profile:
            _paint_profile(line, layout, column, profile, bar_heights)
        elif not column.fault:
            is_waiting = True
            line.write(layout.spread_start, 0, symbols.PENDING, ink.QUIET)
        _paint_name(line, layout, listed, name)
        _paint_gain(line, layout, listed, name)
    return cells


def _paint_search(inside: Frame, search: Search[State]) -> Frame:
    """Returns what is left for the list."""
    column = inside.write_all(0, 0, [("> ", ink.FOCUS), (search.query, ink.STRONG)], margin=1)
    column = inside.write(column, 0, " ", ink.CURSOR)
    if not search.query:
        inside.write(column + 1, 0, "type to search", ink.QUIET)
    error = f"{search.error} (Enter does that)" if search.offer else search.error
    error_rows = min(len(wrap(error, inside.text_width)), MOST_SEARCH_ERROR_ROWS) if error else 0
    inside.part(Rect(0, 1, inside.width, error_rows)).paragraph(0, error, ink.WARNING)
    return inside.part(Rect(0, 1 + error_rows, inside.width, inside.height - 1 - error_rows))


def _paint_captions(pane: Pane, cursor: int, listed: ColumnList, is_cut: bool) -> None:
    state = pane.state
    if is_cut:
        pane.frame.caption([(f"{cursor + 1:,} of {len(listed.names):,}", ink.QUIET)], top=True, right=True)
    if not pane.has_free_bottom_border:
        return
    model = if_ready(lambda: state.model)
    score = ""
    if model and (model.formula.terms or model.formula.absorbed):
        score = SEPARATOR + score_in_words(model_result(model).adj_r_squared)
    formula = shorten(state.request.formula.text, max(pane.frame.caption_room - len(score), 1))
    pane.frame.caption([(formula, ink.PLAIN), (score, ink.QUIET)])


def _name_width(cells: int, widest_name: int) -> int:
    return min(max(widest_name, _NARROWEST_NAME), int(cells * _NAME_SHARE))


def _layout(cells: int, widest_name: int) -> _Layout:
    """Fields are taken in order of importance while they fit, and the histogram has what is left."""
    is_wide = cells >= _WIDE_LIST
    name_width = _name_width(cells, widest_name)
    gain_width = _WIDE_GAIN_WIDTH if is_wide else _GAIN_WIDTH
    figure_width = _WIDE_FIGURE_WIDTH if is_wide else _FIGURE_WIDTH
    missing = [_Field("missing", 9, _missing, False) if is_wide else _Field("miss", _COUNT_WIDTH, _missing, False)]
    extremes = [_Field("min", figure_width, _lowest), _Field("max", figure_width, _highest)]
    moments = [_Field("mean", figure_width, _mean), _Field("sd", figure_width, _sd)]
    distinct = [_Field("distinct", 10, _distinct, False)]

    spare = cells - _MARGIN - name_width - _FEWEST_BARS - gain_width - 2
    chosen = []
    for group in (missing, extremes, moments, distinct):
        needed = sum(field.width for field in group)
        if needed > spare:
            break
        chosen += group
        spare -= needed
    fields = [field for field in (*extremes, *moments, *distinct, *missing) if field in chosen]
    room = max(_FEWEST_BARS + spare, 0)
    spread_width = min(room, _MOST_BARS) * min(max(room // _MOST_BARS, 1), _MOST_BAR_WIDTH)
    return _Layout(name_width=name_width, spread_width=spread_width, fields=fields, gain_width=gain_width)


def _paint_headings(inside: Frame, layout: _Layout, listed: ColumnList) -> None:
    inside.write(_MARGIN, 0, shorten("column", layout.name_width), ink.QUIET)
    inside.write(layout.spread_start, 0, shorten("spread", layout.spread_width), ink.QUIET)
    end = layout.fields_start
    for field in layout.fields:
        end += field.width
        inside.write_right(end, 0, field.heading, ink.QUIET)
    is_sampled = listed.gains is not None and listed.gains.sample_size is not None
    inside.write(layout.gain_start + 1, 0, "≈adds R²" if is_sampled else "adds R²", ink.QUIET)


def _paint_name(line: Frame, layout: _Layout, listed: ColumnList, name: str) -> None:
    parts = listed.parts.get(name, {})
    if PREDICTOR in parts:
        line.write(0, 0, symbols.POINT, ink.YOURS)
    line.write(_MARGIN, 0, shorten_middle(name, layout.name_width), ink.ACCENT if RESPONSE in parts else ink.PLAIN)


def _highlight(line: Frame, listed: ColumnList, name: str, has_tints: bool) -> None:
    style = ink.SELECTED
    if has_tints:
        line.grounds[:] = HIGHLIGHT_GROUND
        style = ink.ACCENT if RESPONSE in listed.parts.get(name, {}) else ink.STRONG
    line.write(_MARGIN, 0, shorten_middle(name, _name_width(line.width, listed.widest_name)), style)


def _paint_profile(line: Frame, layout: _Layout, column: Column, profile: Profile, bar_heights: str) -> None:
    is_text = column.kind == "text"
    if is_text:
        room = layout.spread_width + sum(field.width for field in layout.fields if field.is_for_numbers)
        line.write(layout.spread_start, 0, shorten(_levels_text(profile, room), room), ink.POINT)
    else:
        line.write(layout.spread_start, 0, _histogram(profile, layout.spread_width, bar_heights), ink.POINT)
    end = layout.fields_start
    for field in layout.fields:
        end += field.width
        if not (is_text and field.is_for_numbers):
            style = ink.PLAIN if field.text is _missing and profile.missing else ink.QUIET
            line.write_right(end, 0, field.text(column, profile, field.width - 1), style)


def _levels_text(profile: Profile, cells: int) -> str:
    """The commonest, or their number where hardly one would show."""
    text = ", ".join(commonest_levels(profile))
    if width(text) <= cells or cells >= _FEWEST_CELLS_FOR_LEVELS:
        return text
    return f"{'≥' if profile.is_sampled else ''}{counted(profile.distinct, 'level')}"


def _bar_heights(glyphs: Glyphs, is_close: bool) -> str:
    if glyphs != "unicode":
        return _PLAIN_BAR_HEIGHTS
    return _BAR_HEIGHTS_WHEN_CLOSE if is_close else _BAR_HEIGHTS


def _histogram(profile: Profile, cells: int, bar_heights: str) -> str:
    """A bar with any row at all shows. Few values get fewer bars, and not a comb; a very few get one each."""
    if not cells or not profile.distinct:
        return ""
    bar_count = min(cells, _MOST_BARS)
    has_bar_each = 1 < profile.distinct <= bar_count
    if has_bar_each:
        bar_count = profile.distinct
    elif profile.distinct < _FEWEST_VALUES_PER_BAR * bar_count:
        bar_count = min(bar_count, _FEWEST_BARS)
    bar_width = cells // bar_count
    gap = " " if has_bar_each and bar_width > 2 else ""
    totals = profile.histogram(bar_count)
    heights = np.ceil(totals / totals.max() * (len(bar_heights) - 1)).astype(int)
    return gap.join(bar_heights[height] * (bar_width - len(gap)) for height in heights)


def _paint_gain(line: Frame, layout: _Layout, listed: ColumnList, name: str) -> None:
    """A candidate has what adding it gains. A predictor has what dropping it loses, with a minus."""
    start = layout.gain_start
    parts = listed.parts.get(name, {})
    part = next((part for part in parts if part not in (PREDICTOR, FILTER)), None)
    gain = listed.gains.by_column.get(name) if listed.gains else None
    if part and (PREDICTOR not in parts or part == RESPONSE):
        line.write(start + 1, 0, part, ink.ACCENT)
    elif listed.gains is None or gain is None:
        line.write(start + 1, 0, symbols.PENDING, ink.QUIET)
    elif gain.obstacle:
        style = ink.WARNING if gain.obstacle is Obstacle.FAULT else ink.QUIET
        line.write_right(min(start + 1 + len(gain.obstacle), line.width), 0, gain.obstacle, style)
    else:
        _paint_gain_bar(line.part(Rect(start, 0, layout.gain_width, 1)), gain, listed.gains.largest, PREDICTOR in parts)


def _paint_gain_bar(cell: Frame, gain: Gain, largest: float, is_predictor: bool) -> None:
    value = max(round(gain.value, 2), 0.0)
    sign = "−" if is_predictor and value else " "
    column = cell.write(0, 0, f"{sign}{abs(value):.2f}", ink.PLAIN if value else ink.QUIET)
    if gain.rows_lost:
        cell.write(column, 0, "*", ink.WARNING)
    if value:
        length = round(gain.value / max(largest, _LEAST_FULL_BAR) * (cell.width - _GAIN_TEXT_WIDTH - 1))
        cell.write(_GAIN_TEXT_WIDTH, 0, "━" * length, ink.QUIET if is_predictor else ink.YOURS)


def _lowest(column: Column, profile: Profile, cells: int) -> str:
    return _value_text(column, profile.low, cells)


def _highest(column: Column, profile: Profile, cells: int) -> str:
    return _value_text(column, profile.high, cells)


def _mean(column: Column, profile: Profile, cells: int) -> str:
    return _value_text(column, profile.mean, cells)


def _sd(_: Column, profile: Profile, cells: int) -> str:
    return _number_text(profile.sd, cells)


def _distinct(_: Column, profile: Profile, cells: int) -> str:
    return (
        f"≥{_count_text(profile.distinct, cells - 1)}" if profile.is_sampled else _count_text(profile.distinct, cells)
    )


def _missing(_: Column, profile: Profile, cells: int) -> str:
    return _count_text(profile.missing, cells) if profile.missing else "·"


def _value_text(column: Column, value: float, cells: int) -> str:
    """Of a date, the month or the year is as much as fits."""
    if column.kind != "date":
        return _number_text(value, cells)
    return date_text(value)[: len("2000-01") if cells >= len("2000-01") else _YEAR_LENGTH]


def _number_text(value: float, cells: int) -> str:
    text = brief(value, _DIGITS)
    return text if width(text) <= cells else figure(value, _DIGITS, cells)


def _count_text(count: int, cells: int) -> str:
    return str(count) if len(str(count)) <= cells else figure(count, _DIGITS, cells)
