"""The panes about the highlighted column: its plot, its correlations, and its figures in words."""

import math

from tui_regress.base.background import if_ready
from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.rect import Rect
from tui_regress.base.text import shorten, shorten_middle, width
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame
from tui_regress.draw.painter import paint_picture
from tui_regress.draw.pane import Pane
from tui_regress.regression.columns.profile import Population, column_profile
from tui_regress.regression.columns.relations import Association, column_associations
from tui_regress.regression.columns.sample import column_named
from tui_regress.state.state import State
from tui_regress.views.column_list import RESPONSE, column_list, highlighted_column
from tui_regress.views.column_picture import (
    check_comparable,
    column_picture,
    column_scatter,
    plot_in_words,
    word_rows,
)
from tui_regress.views.column_words import SEPARATOR, contents_in_words, gain_in_words, title_of
from tui_regress.views.current_picture import FIGURE_AREA
from tui_regress.views.layout import screenful
from tui_regress.views.marks import Picture

_STRENGTH_WIDTH = 7  # of "-0.74" and the gaps beside it
_LONGEST_HALF_BAR = 48
_SENTENCE_CELLS = 130  # kept free under the facts


def paint_plot(pane: Pane) -> None:
    state = pane.state
    try:
        scatter = column_scatter(state, pane.rect)
    except InputError as error:
        pane.border(highlighted_column(state)).centred(f"Nothing to plot. {error}")
        return
    words = plot_in_words(state)
    paint_picture(pane, column_picture(state, scatter), scatter.canvas, rows_kept_free=word_rows(pane.rect))
    inside = pane.frame.part(pane.frame.rect.inside)
    inside.part(inside.rect.cut_bottom(word_rows(pane.rect))[1]).paragraph(0, words)


def column_figure(state: State) -> list[Picture]:
    picture = column_picture(state, column_scatter(state, FIGURE_AREA))
    return [replace(picture, notes=[plot_in_words(state)])]


def paint_correlations(pane: Pane) -> None:
    state = pane.state
    name = highlighted_column(state)
    try:
        check_comparable(state.model, name)
    except InputError as error:
        pane.border(name).centred(f"No correlations. {error}")
        return
    associations = column_associations(state.model, name)
    found = associations.strongest_first
    inside = pane.border(f"{'≈ ' if associations.is_sampled else ''}Correlations with {name}")
    if not found:
        inside.centred("None: it does not vary, or no other column does.")
        return

    if not all(each.is_signed for each in found):
        inside.write_all(1, inside.height - 1, [("a category has no sign", ink.QUIET)], margin=1)
        inside = inside.part(inside.rect.cut_bottom(1)[0])
    cursor = state.view.correlation_cursor % len(found)
    shown = screenful(len(found), cursor, inside.height)
    name_width = min(max(width(found[place].name) for place in shown), inside.text_width // 2)
    row_step = 2 if 2 * len(found) <= inside.height else 1
    for index, place in enumerate(shown):
        line = inside.part(Rect(0, index * row_step, inside.width, 1))
        _paint_association(line, found[place], name_width, is_at_cursor=pane.focused and place == cursor)
    if len(shown) < len(found):
        pane.frame.caption([(f"{shown.start + 1}–{shown.stop} of {len(found):,}", ink.QUIET)], right=True)


def _paint_association(line: Frame, association: Association, name_width: int, is_at_cursor: bool) -> None:
    """A bar runs left from the middle for a negative correlation, and right for any other."""
    strength = round(association.strength, 2)
    line.write(1, 0, shorten_middle(association.name, name_width), ink.SELECTED if is_at_cursor else ink.PLAIN)
    bars_start = 1 + name_width + _STRENGTH_WIDTH
    sign = "+" if association.is_signed and strength > 0 else ""
    line.write_right(bars_start - 1, 0, f"{sign}{strength:z.2f}")
    half = min((line.width - bars_start - 2) // 2, _LONGEST_HALF_BAR)
    if half < 1:
        return
    middle = bars_start + half
    bar = "━" * round(abs(strength) * half)
    line.write(middle, 0, "│", ink.FAINT)
    if strength < 0:
        line.write_right(middle, 0, bar, ink.POINT)
    else:
        line.write(middle + 1, 0, bar, ink.YOURS if association.is_signed else ink.QUIET)


def _write_facts(inside: Frame, facts: list[str]) -> int:
    """None is split between lines, and a tall pane gives each its own. Returns the row after them."""
    if inside.height >= len(facts) + 1 + math.ceil(_SENTENCE_CELLS / inside.text_width):
        lines = [*facts, ""]
    else:
        lines = _joined(facts, inside.text_width, most_lines=(inside.height + 1) // 2)
    for row, line in enumerate(lines):
        inside.write(1, row, shorten(line, inside.text_width))
    return len(lines)


def _joined(facts: list[str], cells: int, most_lines: int) -> list[str]:
    """The last line takes all that are left."""
    lines = facts[:1]
    for fact in facts[1:]:
        joined = lines[-1] + SEPARATOR + fact
        if width(joined) <= cells or len(lines) >= most_lines:
            lines[-1] = joined
        else:
            lines.append(fact)
    return lines


def paint_details(pane: Pane) -> None:
    state = pane.state
    request = state.request
    listed = column_list(state)
    name = highlighted_column(state)
    column = column_named(request, name)
    parts = listed.parts.get(name, {})
    inside = pane.border(title_of(name, parts))

    row = 0
    if not column.fault:
        profile = if_ready(lambda: column_profile(Population.of(request), name))
        facts = contents_in_words(column, profile, bool(request.weights)) if profile else [symbols.PENDING]
        row = _write_facts(inside, facts)

    if RESPONSE in parts:
        inside.paragraph(
            row, "This is what the model explains. On another column, y makes that the response.", ink.QUIET
        )
    elif listed.gains is None:
        inside.paragraph(row, symbols.PENDING, ink.QUIET)
    elif name in listed.gains.by_column:
        gain = listed.gains.by_column[name]
        style = ink.WARNING if column.fault else ink.QUIET
        inside.paragraph(row, gain_in_words(column, gain, listed.gains, parts), style)
