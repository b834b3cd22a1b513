"""The Algebra view: the mathematics of least squares, in this data's numbers."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.glyphs import Glyphs
from tui_regress.base.numbers import brief, figure
from tui_regress.base.rect import Rect
from tui_regress.base.text import aligned, counted, pad, width
from tui_regress.draw import ink, layers
from tui_regress.draw.frame import Frame
from tui_regress.draw.pane import Pane
from tui_regress.model.algebra import Algebra, algebra_of, ends
from tui_regress.model.scenes import CELL_ASPECT

Block = list[str]
_SPELLED = {"⁻¹": "^-1", "²": "^2", "°": " deg", "√": "sqrt", "σ": "sigma", "Σ e": "sum e", "Σ (": "sum (", "≈": "~"}


def _matrix(
    name: str, values: Floats, gap_row: int | None = None, gap_column: int | None = None, digits: int = 4
) -> Block:
    """In brackets, under its name. Dots stand for what is left out before the given row and column."""
    rows = [[brief(value, digits) for value in row] for row in values.reshape(len(values), -1).tolist()]
    if gap_column is not None:
        rows = [[*row[:gap_column], "…", *row[gap_column:]] for row in rows]
    if gap_row is not None:
        rows.insert(gap_row, ["⋮"] * len(rows[0]))
    lines = aligned(rows, gap=2, left=())
    edges = ["⎡⎤", *["⎢⎥"] * (len(lines) - 2), "⎣⎦"] if len(lines) > 1 else ["[]"]
    lines = [f"{edge[0]} {line} {edge[1]}" for edge, line in zip(edges, lines, strict=True)]
    return [name.center(width(lines[0])), *lines]


def _beside(*blocks: Block | str) -> Block:
    height = max(len(block) for block in blocks if isinstance(block, list))
    columns = []
    for block in blocks:
        lines = block if isinstance(block, list) else ["", block]
        above = (height - len(lines)) // 2
        lines = [*[""] * above, *lines, *[""] * (height - len(lines) - above)]
        columns.append([pad(line, max(map(width, lines))) for line in lines])
    return [" ".join(parts) for parts in zip(*columns, strict=True)]


class _Card:
    def __init__(self, frame: Frame, glyphs: Glyphs) -> None:
        self.frame, self.row, self._glyphs = frame, 0, glyphs
        self.roomy = frame.height >= 17

    def spelled(self, text: str) -> str:
        """A stand-in of one cell would change the meaning of these."""
        for sign, words in _SPELLED.items() if self._glyphs != "unicode" else ():
            text = text.replace(sign, words)
        return text

    def say(self, text: str) -> None:
        self.row = self.frame.paragraph(self.row, self.spelled(text))

    def show(self, *lines: str, style: int = ink.FOCUS) -> None:
        self.row += self.roomy and self.row > 0
        for line in lines:
            self.frame.write_all(3, self.row, [(self.spelled(line), style)])
            self.row += 1
        self.row += self.roomy

    def fitting(self, build: Callable[[int], Block]) -> None:
        """Shows the block with as many columns as there is room for."""
        blocks = map(build, range(min(8, max(self.frame.height - 11, 3)), 0, -1))
        self.show(*next((b for b in blocks if width(b[0]) <= self.frame.width - 4), build(1)), style=ink.STRONG)


def _model(card: _Card, algebra: Algebra) -> None:
    names, first = algebra.model.spec.names, int(not algebra.model.formula.intercept)
    terms = [f"β{j + first}" + (f"·{name}" if name != "(Intercept)" else "") for j, name in enumerate(names)]
    terms = terms if len(terms) <= 3 else [*terms[:2], "…", terms[-1]]
    card.say("Each y is a weighted sum of its predictors, plus an error:")
    card.show(
        f"{algebra.model.formula.response.label} = {' + '.join(terms)} + ε", "ε ~ N(0, σ²), independent from row to row"
    )
    card.say("Any β leaves a residual e in each row. The sum of squares is")
    card.show("S(β) = Σ e² = Σ (y - Xβ)²")
    is_line = len(names) == 2 and not first
    card.say("and least squares takes the β that makes S least" + (". β is (b, w):" if is_line else ":"))
    rows = [
        (name, f"β = ({', '.join(map(brief, beta[:3]))}{', …' * (len(beta) > 3)})", f"S = {figure(total)}")
        for name, beta, total in (("yours", algebra.yours, algebra.your_squares), ("best", algebra.best, algebra.sse))
    ]
    for line, style in zip(aligned(rows, 2, (0, 1, 2)), (ink.YOURS, ink.BEST), strict=True):
        card.frame.write_all(3, card.row, [(line, style)])
        card.row += 1
    card.say(f"What is left estimates σ: √(S / {algebra.model.fit.df:,}) = {figure(algebra.model.fit.sigma)}.")


def _system(card: _Card, algebra: Algebra) -> None:
    fit, (rows, gap_row) = algebra.model.fit, algebra.some_rows(5)

    def build(most: int) -> Block:
        columns, gap = ends(len(algebra.best), most)
        x, beta = _matrix("X", rows[:, columns], gap_row, gap), _matrix("β", algebra.best[columns], gap)
        return _beside(x, beta, "≈" if not fit.exact else "=", _matrix("y", rows[:, -1], gap_row))

    card.say("Each row of data is one equation for β. Stacked, they are Xβ = y:")
    card.fitting(build)
    sizes = f"That is {counted(fit.n, 'equation')} in {counted(fit.rank, 'unknown')}."
    card.say(
        f"{sizes} Here one β happens to meet them all."
        if fit.exact
        else f"{sizes} Xβ can only be a mix of the columns of X, and y is not one, so no β solves them all. "
        f"We take the nearest: it misses y by a length of {figure(fit.residual_norm, 4)}."
    )


def _normal_equations(card: _Card, algebra: Algebra) -> None:
    def build(most: int) -> Block:
        columns, gap = ends(len(algebra.best), most)
        gram, moments = algebra.gram[np.ix_(columns, columns)], algebra.gram[columns, -1]
        beta = _matrix("β", algebra.best[columns], gap, digits=5)
        return _beside(_matrix("XᵀX", gram, gap, gap), beta, "=", _matrix("Xᵀy", moments, gap))

    card.say("At the bottom of the bowl, every derivative of S is zero:")
    card.show("∂S/∂β = -2 Xᵀ(y - Xβ) = 0,  so  XᵀX·β = Xᵀy")
    card.say("These normal equations are as many as the unknowns:")
    card.fitting(build)
    card.say("The fit itself uses QR, since XᵀX loses half the digits.")


def _closed_form(card: _Card, algebra: Algebra) -> None:
    fit = algebra.model.fit
    if len(algebra.best) != 2 or not algebra.model.formula.intercept:
        card.say("One predictor with an intercept has formulas in sums. For any model,")
        card.show("β = (XᵀX)⁻¹ Xᵀy")

        def build(most: int) -> Block:
            columns, gap = ends(len(algebra.best), most)
            inverse = _matrix("(XᵀX)⁻¹", algebra.inverse_gram[np.ix_(columns, columns)], gap, gap, 3)
            beta = _matrix("β", algebra.best[columns], gap, digits=5)
            return _beside(inverse, _matrix("Xᵀy", algebra.gram[columns, -1], gap), "=", beta)

        card.fitting(build)
        card.say("σ² times the diagonal of (XᵀX)⁻¹ gives the squared standard errors.")
        return
    (n, sx, sy), (_, sxx, sxy) = algebra.gram[:2].tolist()
    top, bottom = n * algebra.centred[1, 2], n * algebra.centred[1, 1]
    card.say("With one predictor, the normal equations solve in five sums:")
    card.show(
        f"n = {fit.n:,}   Σx = {brief(sx, 6)}   Σy = {brief(sy, 6)}",
        f"Σx² = {brief(sxx, 6)}   Σxy = {brief(sxy, 6)}",
        style=ink.STRONG,
    )

    def fraction(above: str, below: str) -> Block:
        cells = max(len(above), len(below))
        return [above.center(cells), "─" * cells, below.center(cells)]

    slope = fraction("n·Σxy - Σx·Σy", "n·Σx² - (Σx)²"), fraction(brief(top, 6), brief(bottom, 6))
    intercept = fraction("Σy - w*·Σx", "n"), fraction(brief(n * algebra.best[0], 6), f"{fit.n:,}")
    for name, (general, here), value in (("w*", slope, fit.coefficients[1]), ("b*", intercept, fit.coefficients[0])):
        card.show(*_beside(["", f"{name} =", ""], general, ["", "=", ""], here, ["", f"= {figure(value)}", ""]))
        card.row -= card.roomy


def _pseudoinverse(card: _Card, algebra: Algebra) -> None:
    def build(most: int) -> Block:
        (terms, gap), (rows, gap_row) = ends(len(algebra.best), 4), algebra.some_rows(min(most, 4))
        weights = _matrix("X⁺", algebra.pseudoinverse(rows)[terms], gap, gap_row, 3)
        return _beside(weights, _matrix("y", rows[:, -1], gap_row), "=", _matrix("β", algebra.best[terms], gap))

    card.say("X has no inverse, unless square. Its pseudoinverse does the job:")
    card.show("X⁺ = (XᵀX)⁻¹ Xᵀ,  β = X⁺y")
    card.fitting(build)
    card.say("So each coefficient is a weighted sum of the y values, with weights that depend on X alone.")


def _projection_picture(frame: Frame, angle: float, exact: bool) -> None:
    """y stands over the column space, seen edge on; e runs to it from your Xβ."""
    if frame.width < 24 or frame.height < 5:
        return
    ground, foot, steepness = frame.height - 2, frame.width * 0.6, math.tan(math.radians(angle))
    # The angle is true: where your Xβ would lie off the picture, y comes down instead.
    height = min(ground - 0.2, (foot - 4) * steepness / CELL_ASPECT) * (not exact)
    yours = foot - (height * CELL_ASPECT / steepness if height else (foot - 4) * (angle < 90))
    frame.write(0, ground, "─" * frame.width, ink.QUIET)
    for start, style in ((0.2, ink.POINT), (foot, ink.BEST), (yours, ink.YOURS)):
        path = np.array([start, foot]) + 0.3, np.array([0.0, -height]) + ground + 0.3
        frame.lay(layers.curves(frame.width, frame.height, [path]), style)
    frame.write(0, ground, "0", ink.QUIET)
    frame.write(int(foot), ground, "✚", ink.BEST)
    frame.write(int(foot), int(ground + 0.3 - height), "● y", ink.POINT)
    frame.write(int(yours), ground, "●", ink.YOURS)
    frame.write(int(foot) + 2, ground - 1, "e at best" * (height >= 2), ink.BEST)
    frame.write(0, ground + 1, "the column space: every Xβ", ink.QUIET)


def _orthogonality(card: _Card, algebra: Algebra) -> None:
    card.say(
        "Xᵀe is minus half the slope of S. It is zero at the best line, "
        "where the residuals stand square to every column of X."
    )
    columns, gap = ends(len(algebra.best), 4)
    block = _beside(_matrix("Xᵀe", algebra.pull[columns], gap))
    top, square = card.row + 1, not algebra.pull.any()
    angle = f"{min(algebra.angle, 90 if square else 89.9):.1f}°" if math.isfinite(algebra.angle) else "none: e is 0"
    for row, line in enumerate(["For your line:", *block, "", f"angle {angle}"], top):
        card.frame.write(3, row, card.spelled(line), ink.BEST if square else ink.YOURS)
    height = min(card.frame.height - top - 1, 12)
    _projection_picture(
        card.frame.part(Rect(24, top, min(card.frame.width - 26, 50), height)),
        algebra.angle if math.isfinite(algebra.angle) else 90.0,
        algebra.model.fit.exact,
    )
    card.frame.write_all(
        1,
        top + max(height, len(block) + 3),
        [("The fit is the projection of y: its shadow on the column space.", ink.PLAIN)],
    )


def _sums_of_squares(card: _Card, algebra: Algebra) -> None:
    fit, cells = algebra.model.fit, max(card.frame.width - 36, 4)
    about = "its mean" if algebra.model.formula.intercept else "zero"
    card.say(f"The right angle gives Pythagoras. The spread of y about {about} splits in two:")
    card.show("SST = SSR + SSE")
    explained = round(cells * fit.r_squared) if fit.total_norm else 0
    bars: Sequence[tuple[str, float, int, str, int]] = (
        ("SST total", fit.total_norm, 0, "█" * cells, ink.POINT),
        ("SSR explained", fit.explained_norm, 0, "▓" * explained, ink.BEST),
        ("SSE left over", fit.residual_norm, explained, "░" * (cells - explained), ink.YOURS),
    )
    for label, length, start, bar, style in bars:
        card.frame.write(3, card.row, label, ink.PLAIN)
        card.frame.write_right(29, card.row, figure(length * length, 5, 11), ink.STRONG)
        card.frame.write(31 + start, card.row, bar * bool(fit.total_norm), style)
        card.row += 1
    card.show(
        f"R² = SSR / SST = 1 - SSE / SST = {figure(fit.r_squared, 4)}" + " (y is constant)" * (not fit.total_norm)
    )
    if fit.total_norm:
        yours = figure(1 - algebra.your_squares / fit.total_norm / fit.total_norm, 4)
        card.say(
            f"Your line has SSE {figure(algebra.your_squares)}, so R² {yours}. "
            "For a line that is not the best, SSR + SSE need not be SST."
        )


CARDS = (
    ("The model", _model),
    ("Too many equations", _system),
    ("The normal equations", _normal_equations),
    ("The solution", _closed_form),
    ("The pseudoinverse", _pseudoinverse),
    ("A right angle", _orthogonality),
    ("Sums of squares", _sums_of_squares),
)


def paint(pane: Pane) -> None:
    number = int(pane.name.split()[1])
    title, write = CARDS[number]
    inside = pane.open(f"{number + 1}/{len(CARDS)} {title}")
    if not pane.state.doc.model.fit.rank:
        inside.centred("There is nothing to solve: no rows are left, or every column is zero.")
    else:
        write(_Card(inside, pane.glyphs), algebra_of(pane.state))
