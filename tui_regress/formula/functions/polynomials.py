"""poly(): orthogonal polynomials, or plain powers."""

import math
from functools import partial

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.progress import spans
from tui_regress.base.records import replace
from tui_regress.formula.functions.function import Call, Function, Parameter, as_number_rows, option
from tui_regress.formula.learned import Learned
from tui_regress.formula.limits import MAX_DEGREE
from tui_regress.formula.spelling import r_numbers
from tui_regress.formula.tree import Operation, Tree

SEVERAL_COLUMNS = "for a surface of degree 2 in two columns, write poly(a, 2) + poly(b, 2) + a:b"
_ROUNDING = 4 * np.finfo(np.float64).eps
_WIDEST_CHANGE = 1000  # in the polynomials' sums of squares; relearning multiplies rounding errors by this
# R's own poly() stops at a missing value.
_R_POLY_OF_FINITE_VALUES = (
    'poly <- function(x, ..., coefs = attr(stats::poly(x[is.finite(x)], ...), "coefs")) '
    "stats::poly(x, ..., coefs = coefs)"
)


def plain_powers(x: Floats, degree: int) -> Floats:
    """The powers of x from 1 to `degree`, one to a row."""
    rows = np.empty((degree, len(x)))
    for power, row in enumerate(rows, 1):
        np.power(x, float(power), out=row)
    return rows


def orthogonal_polynomials(
    x: Floats, degree: int, centre: float, radius: float, constant: float, shifts: Floats, norms: Floats
) -> Floats:
    """R's poly(), one to a row, by the three-term recurrence. Degrees that it has no step for are zero."""
    mapped = (x - centre) / radius
    rows = np.empty((degree, len(x)))
    previous = np.zeros(1)
    current = np.full(1, constant)
    last_norm = 0.0
    for row, shift, norm in zip(rows, shifts.tolist(), norms.tolist(), strict=False):
        np.divide((mapped - shift) * current - last_norm * previous, norm, out=row)
        previous = current
        current = row
        last_norm = norm
    if len(shifts) < degree:
        rows[len(shifts) :] = 0.0 * x
    return rows


def _learn_recurrence(x: Floats, degree: int) -> Learned:
    """Stieltjes's recurrence on x mapped to [-1, 1], so that no large power is ever formed."""
    # Halving first keeps the sum and the difference from overflowing.
    half_low = float(x.min()) / 2 if len(x) else 0.0
    half_high = float(x.max()) / 2 if len(x) else 0.0
    centre = half_low + half_high
    radius = (half_high - half_low) or 1.0

    mapped = x - centre
    mapped /= radius
    previous = np.zeros(len(x))
    current = np.full(len(x), 1 / math.sqrt(len(x) or 1))
    norm = 0.0
    shifts = []
    norms = []
    for _ in range(min(degree, _distinct_count(x, enough=degree + 1) - 1)):
        shift = math.fsum(np.sum(mapped[span] * current[span] * current[span]) for span in spans(len(x)))
        following = previous  # whose memory it takes over
        for span in spans(len(x)):
            following[span] = (mapped[span] - shift) * current[span] - norm * previous[span]
        norm = math.sqrt(math.fsum(np.sum(following[span] * following[span]) for span in spans(len(x))))
        if norm < _ROUNDING:  # the remaining values differ by less than rounding
            break
        shifts.append(shift)
        norms.append(norm)
        following /= norm
        previous = current
        current = following
    return _learned(degree, centre, radius, len(x), np.array(shifts), np.array(norms))


class RecurrenceChange(Struct, frozen=True):
    learned: Learned
    mixing: Floats  # a column of ones and the old columns, times this, give the new ones


def relearn_recurrence(learned: Learned, removed: Floats, added: Floats) -> RecurrenceChange | None:
    """What would be learnt without some values and with others. None if they weigh so much that digits would be lost.

    The old polynomials are orthonormal over the old values, so their products over the new values are known from
    the few that differ. The Cholesky factor of those products makes them orthonormal again.
    """
    if learned.problem:
        return None
    centre, radius, constant = (float(np.asarray(learned.settings[name])) for name in ("centre", "radius", "constant"))
    shifts, norms = (np.asarray(learned.settings[name]) for name in ("shifts", "norms"))
    degree = len(shifts)

    def products_over(x: Floats) -> Floats:
        polynomials = orthogonal_polynomials(x, degree, centre, radius, constant, shifts, norms)
        rows = np.vstack([np.full(len(x), constant), polynomials])
        return np.asarray(rows @ rows.T)

    with np.errstate(all="ignore"):
        products = np.eye(degree + 1) + products_over(added) - products_over(removed)
    if not np.isfinite(products).all():
        return None
    sizes = np.linalg.eigvalsh(products)
    if not sizes[0] * _WIDEST_CHANGE > max(sizes[-1], 1.0):
        return None
    factor = np.linalg.cholesky(products)
    diagonal = factor.diagonal()
    shift_changes = norms * factor.diagonal(-1) / diagonal[:-1]
    new_shifts = shifts + np.diff(shift_changes, prepend=0.0)
    new_norms = norms * diagonal[1:] / diagonal[:-1]
    count = round(constant**-2) + len(added) - len(removed)
    mixing = np.asarray(np.linalg.inv(factor).T[:, 1:], float)
    mixing[0] *= constant
    relearnt = _learned(degree, centre, radius, count, new_shifts, new_norms)
    return RecurrenceChange(replace(relearnt, r_learns_alike=learned.r_learns_alike), mixing)


def is_orthogonal_poly(tree: Tree) -> bool:
    return tree.operation.compute is orthogonal_polynomials


def _learned(degree: int, centre: float, radius: float, count: int, shifts: Floats, norms: Floats) -> Learned:
    def in_r(source: str) -> str:
        """R keeps the same recurrence in x's own units, with each polynomial's sum of squares."""
        alpha = centre + radius * shifts
        with np.errstate(over="ignore"):  # as R's own would
            squares = np.cumprod([1, count, *np.square(radius * norms)])
        coefs = f"list(alpha = {r_numbers(alpha)}, norm2 = {r_numbers(squares)})"
        return f"poly({source}, degree = {degree}, coefs = {coefs})"

    problem = ""
    if len(shifts) < degree:
        problem = f"needs {degree + 1} distinct values and the rows used have {len(shifts) + 1}"
    return Learned(
        {
            "centre": centre,
            "radius": radius,
            "constant": 1 / math.sqrt(count or 1),
            "shifts": shifts,
            "norms": norms,
        },
        problem=problem,
        r=None if problem else in_r,
        r_setup=_R_POLY_OF_FINITE_VALUES if problem else "",
    )


def _distinct_count(x: Floats, enough: int) -> int:
    found: set[float] = set()
    for span in spans(len(x)):
        found.update(np.unique(x[span])[:enough].tolist())
        if len(found) >= enough:
            break
    return len(found)


def _poly(call: Call) -> Operation:
    x = call.arguments["x"]
    degree = call.whole_number("degree", default=1, least=1, most=MAX_DEGREE)
    curve = Operation("curve", inputs=(x,), settings={"degree": degree}, width=degree)
    if call.flag("raw", default=False):
        return replace(curve, compute=plain_powers, highest_power=degree)
    learn = partial(_learn_recurrence, degree=degree)
    return replace(curve, compute=orthogonal_polynomials, learn=learn, learns_from=(x,), highest_power=0)


POLY = Function(
    name="poly",
    usage=f"poly(x, 2) or poly(x, 2, raw = TRUE); {SEVERAL_COLUMNS}",
    parameters=(Parameter("x", as_number_rows), option("degree"), option("raw", named_only=True)),
    build=_poly,
    is_whole_term=True,
)
