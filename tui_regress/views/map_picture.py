"""The loss map: every line is a place, shaded by its loss."""

from functools import partial

import numpy as np

from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.numbers import figure
from tui_regress.stats.line import Line
from tui_regress.views.canvas import Canvas
from tui_regress.views.hand_fit import HandFit
from tui_regress.views.loss_levels import MEAN_LOSS_NAMES, loss_shares
from tui_regress.views.loss_surface import LossSurface
from tui_regress.views.marks import Curves, Field, Mark, Markers, Picture, Role, Shading, Shape
from tui_regress.views.resampling import true_line
from tui_regress.views.ticks import Axis

_SMALLEST_ROUNDED_LOSS = 1000


def map_picture(hand: HandFit) -> Picture:
    shows_best = hand.state.view.show_best
    best = hand.surface.best if shows_best else None
    name = MEAN_LOSS_NAMES[hand.surface.loss]
    marks: list[Mark] = [Field(name=name, shading_on=partial(_shading, hand.surface, hand.pivot, shows_best))]
    contour = _contour(hand, best)
    if contour:
        marks.append(contour)
    trail = hand.state.doc.descent_trail
    if trail:
        slopes, heights = np.array([hand.place_of(line) for line in (*trail, hand.yours)]).T
        marks.append(Curves(role=Role.TRAIL, name="descent", paths=[(slopes, heights)]))
    marks += _samples(hand, best)
    if best:
        marks.append(Markers(role=Role.BEST, name="best", shape=Shape.PLUS, places=[hand.place_of(best)]))
    marks.append(Markers(role=Role.YOURS, name="yours", shape=Shape.DOT, places=[hand.place_of(hand.yours)]))
    title = "Loss map" if trail or hand.state.doc.sample_lines else "Loss of every line"  # leaves room for the key
    return Picture(
        title=f"≈ {title}" if hand.surface.is_approximate else title,
        x_axis=Axis("slope w"),
        y_axis=Axis("b at mean x" if hand.pivots_at_mean else "intercept b"),
        window=hand.map_window,
        marks=marks,
    )


def _contour(hand: HandFit, best: Line | None) -> Mark | None:
    if not (hand.state.doc.sample_lines and best and hand.bowl.residual_size):
        return None
    path = if_ready(hand.confidence_contour)
    return Curves(role=Role.BEST, name="95% region", paths=[path]) if path else None


def _samples(hand: HandFit, best: Line | None) -> list[Mark]:
    doc = hand.state.doc
    if not doc.sample_lines:
        return []
    places = [hand.place_of(line) for line in doc.sample_lines]
    marks: list[Mark] = [Markers(role=Role.SAMPLE, name="samples", shape=Shape.SMALL_DOT, places=places)]
    truth = true_line(doc.request)
    if best and truth:
        marks.append(Markers(role=Role.TRUTH, name="truth", shape=Shape.STAR, places=[hand.place_of(truth)]))
    return marks


@cached(keep=4)
def _shading(surface: LossSurface, pivot: float, shows_best: bool, canvas: Canvas) -> Shading:
    scale = loss_shares(surface, canvas, pivot)
    high = f"{_rough(scale.top_loss)}+"
    if not shows_best:
        return Shading(scale.shares, low="low", high=high)
    least = _rough(surface.mean_loss(surface.best or surface.bowl.best))
    return Shading(scale.shares, low=least, high=high, label_at=lambda share: _rough(scale.loss_at(share)))


def _rough(loss: float) -> str:
    if loss >= _SMALLEST_ROUNDED_LOSS:
        loss = float(f"{loss:.2g}")
    return figure(loss, digits=2, cells=6)
