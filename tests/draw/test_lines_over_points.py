"""Points keep their places where lines cross them."""

import numpy as np
import pytest

from tests.driving import Player
from tests.states import from_sample
from tui_regress.base.records import replace
from tui_regress.base.rect import Rect
from tui_regress.draw import ink
from tui_regress.draw.frame import Frame
from tui_regress.draw.painter import paint_picture
from tui_regress.draw.pane import Pane
from tui_regress.regression import diagnostics
from tui_regress.views import panes
from tui_regress.views.column_picture import column_picture, column_scatter
from tui_regress.views.diagnostic_picture import diagnostic_picture
from tui_regress.views.fit_picture import fit_picture
from tui_regress.views.marks import Curves, Intervals, Lines, Role, RowPoints
from tui_regress.views.scatter import data_scatter, diagnostic_scatter

AREA = Rect(0, 0, 80, 16)
BY_SPECIES = "bill_depth_mm ~ bill_length_mm + species"


def check_plot():
    state = from_sample("penguins", BY_SPECIES)
    diagnostic = diagnostics.Diagnostic(diagnostics.RESIDUALS)
    scatter = diagnostic_scatter(state.model, diagnostic, AREA)
    return state, scatter, diagnostic_picture(state, diagnostic, scatter)


def data_plot():
    state = Player(from_sample("penguins", BY_SPECIES)).press("7").state
    scatter = column_scatter(state, AREA)
    return state, scatter, column_picture(state, scatter)


def fit_plot(formula="body_mass_g ~ flipper_length_mm"):
    state = from_sample("penguins", formula)
    scatter = data_scatter(state, AREA)
    return state, scatter, fit_picture(state, scatter)


def grouped_fit_plot():
    return fit_plot(BY_SPECIES)


def painted(plot, is_wanted, **terminal):
    """The canvas's cells, with only some of the marks and with no names."""
    state, scatter, picture = plot
    marks = [replace(mark, name="") for mark in picture.marks if is_wanted(mark)]
    picture = replace(picture, marks=marks, y_axis=picture.y_axis._replace(name=""))
    pane = Pane(state=state, id=panes.COLUMN_PLOT, rect=AREA, frame=Frame.blank(AREA.width, AREA.height), **terminal)
    canvas = scatter.canvas
    paint_picture(pane, picture, canvas)
    return pane.frame.part(Rect(1 + canvas.gutter, 1, canvas.columns, canvas.rows))


def is_rows(mark):
    return isinstance(mark, RowPoints)


def is_line(mark):
    return isinstance(mark, Lines | Curves | Intervals)


def is_zero(mark):
    return mark.role is Role.REFERENCE


def is_drawn(frame):
    return frame.chars != ord(" ")


@pytest.mark.parametrize("make_plot", [check_plot, data_plot, fit_plot, grouped_fit_plot])
def test_no_dot_is_lost_and_the_line_keeps_its_colour(make_plot):
    plot = make_plot()
    points = painted(plot, is_rows)
    lines = painted(plot, lambda mark: is_line(mark) and not is_zero(mark))
    both = painted(plot, lambda mark: is_rows(mark) or is_line(mark))
    is_lifted = (both.chars == points.chars) & (both.inks == points.inks)  # as a row far from all others is
    is_shared = is_drawn(points) & is_drawn(lines) & ~is_lifted
    assert is_shared.sum() > 10
    assert (both.chars & points.chars == points.chars)[is_drawn(points)].all()
    assert (both.chars & lines.chars == lines.chars)[is_shared].all()
    assert (both.inks == lines.inks)[is_shared].all()


@pytest.mark.parametrize("glyphs", ["unicode", "ascii"])
def test_the_zero_line_passes_behind_points(glyphs):
    plot = check_plot()
    points = painted(plot, is_rows, glyphs=glyphs)
    both = painted(plot, lambda mark: is_rows(mark) or is_zero(mark), glyphs=glyphs)
    assert (both.inks == ink.QUIET).any()
    assert ((both.chars == points.chars) & (both.inks == points.inks))[is_drawn(points)].all()


@pytest.mark.parametrize("has_tints", [True, False])
def test_in_ascii_points_under_the_smoother_keep_their_marks(has_tints):
    plot = check_plot()
    points = painted(plot, is_rows, glyphs="ascii", has_tints=has_tints)
    both = painted(plot, lambda mark: is_rows(mark) or is_line(mark), glyphs="ascii", has_tints=has_tints)
    assert (both.chars == points.chars)[is_drawn(points)].all()
    assert np.count_nonzero(both.inks[is_drawn(points)] == ink.YOURS) > 10
