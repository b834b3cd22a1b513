"""The loss map: every line is a place, shaded by its loss."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.numbers import figure
from tui_regress.base.rect import Rect
from tui_regress.base.text import shorten_middle
from tui_regress.draw import ink
from tui_regress.draw.frame import Frame, Inked, codes_of
from tui_regress.draw.pane import Pane
from tui_regress.draw.plot import Plot, tick_labels
from tui_regress.model.derived import derived
from tui_regress.model.hand_fit import HandFit, Surface, hand_fit
from tui_regress.model.points import Canvas
from tui_regress.model.resample import true_line
from tui_regress.model.slice import slice_of
from tui_regress.stats.distributions import joint_radius
from tui_regress.stats.triangle import triangle

LOSS_NAMES = {"squared": "MSE", "absolute": "MAE", "Huber": "Huber", "perpendicular": "⊥ MSE"}
YOURS, BEST, TRUTH = "●", "✚", "★"
_SHADES = "██▓▓▒▒▒░░"  # from the lowest loss to the highest


def loss_levels(surface: Surface, loss: Floats) -> tuple[Floats, float]:
    """From 0 at the least loss shown to 1 near the greatest, in even contours; and the loss at 1."""
    least = float(np.fmin.reduce(loss, axis=None))
    depth = np.nan_to_num(loss - least, nan=np.inf, posinf=np.inf) ** (0.7 if surface.loss == "absolute" else 0.5)
    top = int(np.argpartition(depth, (depth.size - 1) * 9 // 10, axis=None)[(depth.size - 1) * 9 // 10])
    return np.nan_to_num(depth / (depth.flat[top] or 1.0), nan=1.0).clip(0, 1), float(loss.flat[top])


@derived(keep=2)
def _shading(surface: Surface, canvas: Canvas, pivot: float) -> tuple[Frame, float]:
    slopes = canvas.window.x.value((np.arange(canvas.columns) + 0.5) / canvas.columns)
    heights = canvas.window.y.value((np.arange(canvas.rows, 0, -1) - 0.5) / canvas.rows)
    share, top = loss_levels(surface, surface.over(slopes, heights[:, None], pivot))
    level = np.minimum(share * len(_SHADES), len(_SHADES) - 1).astype(np.intp)
    frame = Frame.blank(canvas.gutter + canvas.columns, canvas.rows + 1)
    cells = frame.part(Rect(canvas.gutter, 0, canvas.columns, canvas.rows))
    cells.chars[:], cells.inks[:] = codes_of(_SHADES)[level], np.array(ink.MAP)[level]
    tick_labels(frame, canvas, canvas.rows)
    return frame, top


def _confidence_contour(hand: HandFit) -> tuple[Floats, Floats]:
    """The joint 95% region for the slope and the height, from the whole model's covariance."""
    view, bowl = hand.surface.view, hand.bowl
    fit, column = view.model.fit, view.model.column_of(view.predictor) or 0
    of_slope, of_mean = fit.root[column], fit.basis(view.rows_at(np.array([bowl.best.x])))[0]
    angles = np.linspace(0, 2 * np.pi, 37)
    shape = triangle(np.column_stack([of_slope, of_mean])).T
    tilt, lift = shape @ [np.cos(angles), np.sin(angles)] * fit.sigma * joint_radius(fit.df)
    return bowl.best.slope + tilt, bowl.best.at(hand.pivot) + lift + tilt * (hand.pivot - bowl.best.x)


def _marks(plot: Plot, hand: HandFit) -> None:
    doc, best = hand.state.doc, hand.surface.best if hand.state.view.show_best else None
    levels = plot.frame.inks.astype(np.intp) - ink.MAP[0]

    def tint(inks: tuple[int, ...]) -> None:
        drawn = plot.frame.inks == ink.PLAIN
        plot.frame.inks[drawn] = np.take(inks, levels[drawn], mode="clip")

    if doc.draws:
        if best and hand.bowl.residual_size:
            plot.curves([_confidence_contour(hand)], ink.PLAIN)
            tint(ink.MAP_CONTOUR)
        for line in doc.draws:
            plot.mark(*hand.spot(line), "•", ink.PLAIN)
        tint(ink.MAP_DRAW)
        if best and (truth := true_line(doc)):
            plot.mark(*hand.spot(truth), TRUTH, ink.PLAIN)
    if doc.trail:
        slopes, heights = np.array([hand.spot(line) for line in (*doc.trail, hand.yours)]).T
        plot.curves([(slopes, heights)], ink.PLAIN)
    tint(ink.MAP_TRAIL)
    if best:
        plot.mark(*hand.spot(best), BEST, ink.MAP_BEST)
    together = best and plot.cell_of(*hand.spot(best)) == plot.cell_of(*hand.spot(hand.yours))
    plot.mark(*hand.spot(hand.yours), YOURS, ink.MAP_BOTH if together else ink.MAP_YOURS)


def _rough(value: float) -> str:
    return figure(value if value < 1000 else float(f"{value:.2g}"), 2, 6)


def _key(hand: HandFit, top: float, cells: int) -> list[Inked]:
    best = hand.surface.best or hand.bowl.best
    least = _rough(hand.surface.mean_loss(best)) if hand.state.view.show_best else "low"
    bar = list(zip(_SHADES, ink.MAP, strict=True))
    name = LOSS_NAMES[hand.surface.loss]
    bar = bar if cells >= len(name) + len(least) + 24 else bar[::2]
    return [(f"{name} {least} ", ink.QUIET), *bar, (f" {_rough(top)}+", ink.QUIET)]


def _in_place_of_map(pane: Pane) -> None:
    """Says why there is none, and puts the room to use."""
    view, inside = slice_of(pane.state), pane.open("No loss map")
    top = inside.paragraph(0, view.why_no_line, ink.QUIET) + 1
    terms = zip(view.model.spec.names, view.model.fit.coefficients, strict=True)
    for row, (name, value) in enumerate(terms if view.model.fit.n else (), top):
        if row == inside.height - 1 and row - top + 1 < len(view.model.spec.names):
            inside.write(1, row, "… 2 shows every term", ink.QUIET)
            break
        inside.write(
            1, row, shorten_middle(name, inside.write_right(inside.width - 1, row, figure(value)) - 2), ink.QUIET
        )


def paint(pane: Pane) -> None:
    hand = hand_fit(pane.state)
    if hand is None:
        _in_place_of_map(pane)
        return
    canvas = hand.canvas(pane.rect)
    shading, top = _shading(hand.surface, canvas, hand.pivot)
    height = "b at mean" if hand.at_mean else "b"
    title = "≈ Loss" if hand.surface.is_approximate else "Loss" if hand.at_mean else "Loss map"
    inside = pane.open(f"{title}: ↑{height} →w")
    inside.paste(shading)
    _marks(Plot(inside, canvas, with_axes=False), hand)
    pane.frame.caption(_key(hand, top, pane.rect.width))
