"""Large lower triangular matrices. numpy makes no use of their zeros, so they are worked on in strips."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.parallel import run_in_parallel
from tui_regress.base.progress import spans

_STRIP_WIDTH = 128


def inverse_of_lower(lower: Floats, out: Floats) -> Floats:
    """By forward substitution, in which each strip of columns is independent of the others."""
    strips = list(spans(len(lower), _STRIP_WIDTH))
    out.fill(0.0)
    for strip in strips:
        out[strip, strip] = np.tril(np.linalg.inv(lower[strip, strip]))

    def fill_below_diagonal(place: int) -> None:
        columns = strips[place]
        for rows in strips[place + 1 :]:
            known = slice(columns.start, rows.start)
            out[rows, columns] = -out[rows, rows] @ (lower[rows, known] @ out[known, columns])

    run_in_parallel(fill_below_diagonal, range(len(strips)))
    return out


def cross_products_of_lower(lower: Floats) -> Floats:
    """`lower.T @ lower`."""
    products = np.empty_like(lower)

    def fill(strip: slice) -> None:
        filled = lower[strip.start :, : strip.stop]
        part = filled[:, strip].T @ filled
        products[strip, : strip.stop] = part
        products[: strip.stop, strip] = part.T

    run_in_parallel(fill, list(spans(len(lower), _STRIP_WIDTH)))
    return products
