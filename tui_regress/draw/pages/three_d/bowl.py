"""The loss of every line, as a bowl."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.draw import ink, symbols
from tui_regress.draw.pages.three_d.box import draw_box
from tui_regress.draw.pages.three_d.camera import Camera
from tui_regress.draw.pane import Pane
from tui_regress.stats.line import Line
from tui_regress.views.hand_fit import HandFit
from tui_regress.views.loss_bowl import bowl_rings
from tui_regress.views.three_d import CubeSpans, into_cube
from tui_regress.views.ticks import Axis

_BAND_INKS = (ink.POINT, ink.PLAIN, ink.WARNING)  # from the bottom of the bowl to its rim
_PLACES_PER_RIB = 3


def paint_bowl(pane: Pane, hand: HandFit) -> None:
    surface = hand.surface
    loss_name = symbols.MEAN_LOSS_NAMES[surface.loss]
    rings, spans = bowl_rings(hand)
    camera = Camera(pane.border(f"The loss bowl: {loss_name} for every w and b"), pane.state.view)
    draw_box(camera, [Axis("w"), Axis("b at mean" if hand.pivots_at_mean else "b"), Axis(loss_name)], spans)
    _draw_rings(camera, rings)

    best = surface.best if pane.state.view.show_best else None
    if best:
        stem = _stem(hand, best, spans)
        camera.draw([stem], ink.BEST)
        camera.mark(stem[:, 0], symbols.BEST, ink.MAP_BEST)
    stem = _stem(hand, hand.yours, spans)
    camera.draw([stem], ink.YOURS)
    camera.mark(stem[:, 0], symbols.YOURS, ink.MAP_BOTH if hand.yours == best else ink.MAP_YOURS)

    key = [
        ("≈ low" if surface.is_approximate else "low", _BAND_INKS[0]),
        (" to ", ink.PLAIN),
        ("high", _BAND_INKS[-1]),
        (f"  {symbols.YOURS} yours", ink.YOURS),
    ]
    if best:
        key.append((f"  {symbols.BEST} best", ink.BEST))
    pane.frame.caption(key, right=True)


def _draw_rings(camera: Camera, rings: Floats) -> None:
    """From the rim down, so that the bottom is not hidden. Ribs join each ring to the one below."""
    _, ring_count, place_count = rings.shape
    rings_per_band = (ring_count - 1) // len(_BAND_INKS)
    for band in reversed(range(len(_BAND_INKS))):
        lowest = band * rings_per_band
        highest = lowest + rings_per_band
        circles = [rings[:, ring, :] for ring in range(lowest + 1, highest + 1)]
        ribs = [rings[:, lowest : highest + 1, place] for place in range(0, place_count - 1, _PLACES_PER_RIB)]
        camera.draw(circles + ribs, _BAND_INKS[band])


def _stem(hand: HandFit, line: Line, spans: CubeSpans) -> Floats:
    """A line's place on the bowl and the place on the floor under it, as (3, 2)."""
    slope, height = hand.place_of(line)
    return into_cube(spans, np.array([[slope, slope], [height, height], [hand.surface.mean_loss(line), 0.0]]))
