"""The cards that set up the equations and solve them."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.numbers import brief, figure
from tui_regress.base.text import aligned, counted
from tui_regress.draw import ink
from tui_regress.draw.pages.algebra.card import Card
from tui_regress.draw.pages.algebra.typesetting import Lines, fraction, matrix, side_by_side, sign
from tui_regress.regression.model import Model
from tui_regress.regression.results import estimates, model_result
from tui_regress.views.algebra import Algebra, Excerpt, excerpt

_MOST_TERMS_WRITTEN = 3
_MOST_DATA_ROWS = 5
_MOST_PSEUDOINVERSE_ENTRIES = 4
_BETA_DIGITS = 5
_INVERSE_DIGITS = 3
_SUM_DIGITS = 6


def _is_line(model: Model) -> bool:
    return model.formula.intercept and model.coefficient_count == 2


def _vector(name: str, values: Floats, shown: Excerpt, digits: int = 4) -> Lines:
    return matrix(name, values[shown.indices], gap_row=shown.gap, digits=digits)


def _square_matrix(name: str, values: Floats, shown: Excerpt, digits: int = 4) -> Lines:
    part = values[np.ix_(shown.indices, shown.indices)]
    return matrix(name, part, gap_row=shown.gap, gap_column=shown.gap, digits=digits)


def write_model(card: Card, algebra: Algebra) -> None:
    model = algebra.model
    card.paragraph("Each y is a weighted sum of its predictors, plus an error:")
    card.formula(
        f"{model.formula.response.label} = {_weighted_sum(model)} + ε", "ε ~ N(0, σ²), independent from row to row"
    )
    card.paragraph("Any β leaves a residual e in each row. The sum of squares is")
    card.formula("S(β) = Σ e² = Σ (y - Xβ)²")
    ending = ". β is (b, w):" if _is_line(model) else ":"
    card.paragraph(f"and least squares takes the β that makes S least{ending}")
    rows = [
        ("yours", _beta_text(algebra.your_beta), f"S = {figure(algebra.your_sse)}"),
        ("best", _beta_text(algebra.best_beta), f"S = {figure(algebra.sse)}"),
    ]
    yours, best = aligned(rows, gap=2, left=(0, 1, 2))
    card.indented([yours], ink.YOURS)
    card.indented([best], ink.BEST)
    result = model_result(model)
    card.paragraph(f"What is left estimates σ: √(S / {result.df_residual:,}) = {figure(result.sigma)}.")


def _weighted_sum(model: Model) -> str:
    first_number = 0 if model.formula.intercept else 1
    terms = []
    for number, coefficient in enumerate(estimates(model), first_number):
        is_intercept = model.term_at(coefficient.column) is None
        terms.append(f"β{number}" if is_intercept else f"β{number}·{coefficient.name}")
    if len(terms) > _MOST_TERMS_WRITTEN:
        terms = [*terms[: _MOST_TERMS_WRITTEN - 1], "…", terms[-1]]
    return " + ".join(terms)


def _beta_text(beta: Floats) -> str:
    entries = [brief(value) for value in beta[:_MOST_TERMS_WRITTEN]]
    if len(beta) > _MOST_TERMS_WRITTEN:
        entries.append("…")
    return f"β = ({', '.join(entries)})"


def write_system(card: Card, algebra: Algebra) -> None:
    rows, gap_row = algebra.some_rows(_MOST_DATA_ROWS)

    def typeset(most: int) -> Lines:
        shown = excerpt(len(algebra.best_beta), most)
        return side_by_side(
            matrix("X", rows.design[:, shown.indices], gap_row=gap_row, gap_column=shown.gap),
            _vector("β", algebra.best_beta, shown),
            sign("=" if algebra.is_exact else "≈"),
            matrix("y", rows.response, gap_row=gap_row),
        )

    card.paragraph("Each row of data is one equation for β. Stacked, they are Xβ = y:")
    card.matrices(typeset)
    result = model_result(algebra.model)
    sizes = f"That is {counted(result.n, 'equation')} in {counted(result.rank, 'unknown')}."
    if algebra.is_exact:
        card.paragraph(f"{sizes} Here one β happens to meet them all.")
    else:
        card.paragraph(
            f"{sizes} Xβ can only be a mix of the columns of X, and y is not one, so no β solves them all. "
            f"We take the nearest: it misses y by a length of {figure(algebra.residual_length, 4)}."
        )


def write_normal_equations(card: Card, algebra: Algebra) -> None:
    def typeset(most: int) -> Lines:
        shown = excerpt(len(algebra.best_beta), most)
        return side_by_side(
            _square_matrix("XᵀX", algebra.xtx, shown),
            _vector("β", algebra.best_beta, shown, _BETA_DIGITS),
            sign("="),
            _vector("Xᵀy", algebra.xty, shown),
        )

    card.paragraph("At the bottom of the bowl, every derivative of S is zero:")
    card.formula("∂S/∂β = -2 Xᵀ(y - Xβ) = 0,  so  XᵀX·β = Xᵀy")
    card.paragraph("These normal equations are as many as the unknowns:")
    card.matrices(typeset)
    card.paragraph("The fit itself uses QR, since XᵀX loses half the digits.")


def write_solution(card: Card, algebra: Algebra) -> None:
    if _is_line(algebra.model):
        _write_solution_in_sums(card, algebra)
    else:
        _write_solution_in_matrices(card, algebra)


def _write_solution_in_matrices(card: Card, algebra: Algebra) -> None:
    def typeset(most: int) -> Lines:
        shown = excerpt(len(algebra.best_beta), most)
        return side_by_side(
            _square_matrix("(XᵀX)⁻¹", algebra.xtx_inverse, shown, _INVERSE_DIGITS),
            _vector("Xᵀy", algebra.xty, shown),
            sign("="),
            _vector("β", algebra.best_beta, shown, _BETA_DIGITS),
        )

    card.paragraph("One predictor with an intercept has formulas in sums. For any model,")
    card.formula("β = (XᵀX)⁻¹ Xᵀy")
    card.matrices(typeset)
    card.paragraph("σ² times the diagonal of (XᵀX)⁻¹ gives the squared standard errors.")


def _write_solution_in_sums(card: Card, algebra: Algebra) -> None:
    row_count = model_result(algebra.model).n
    n, sum_x = algebra.xtx[0].tolist()
    sum_xx = float(algebra.xtx[1, 1])
    sum_y, sum_xy = algebra.xty.tolist()
    card.paragraph("With one predictor, the normal equations solve in five sums:")
    card.formula(
        f"n = {row_count:,}   Σx = {_sum_text(sum_x)}   Σy = {_sum_text(sum_y)}",
        f"Σx² = {_sum_text(sum_xx)}   Σxy = {_sum_text(sum_xy)}",
        style=ink.STRONG,
    )

    # The fractions' values come from centred sums, which keep the digits that subtracting the plain ones would lose.
    intercept, slope = estimates(algebra.model)
    slope_in_sums = fraction("n·Σxy - Σx·Σy", "n·Σx² - (Σx)²")
    slope_in_numbers = fraction(_sum_text(n * algebra.centred_xty[1]), _sum_text(n * algebra.centred_xtx[1, 1]))
    card.blank_line()
    card.indented(side_by_side(["w* ="], slope_in_sums, ["="], slope_in_numbers, [f"= {figure(slope.value)}"]))

    intercept_in_sums = fraction("Σy - w*·Σx", "n")
    intercept_in_numbers = fraction(_sum_text(n * algebra.best_beta[0]), f"{row_count:,}")
    card.blank_line()
    card.indented(
        side_by_side(["b* ="], intercept_in_sums, ["="], intercept_in_numbers, [f"= {figure(intercept.value)}"])
    )


def _sum_text(value: float) -> str:
    return brief(value, _SUM_DIGITS)


def write_pseudoinverse(card: Card, algebra: Algebra) -> None:
    shown = excerpt(len(algebra.best_beta), _MOST_PSEUDOINVERSE_ENTRIES)

    def typeset(most: int) -> Lines:
        rows, gap_in_rows = algebra.some_rows(min(most, _MOST_PSEUDOINVERSE_ENTRIES))
        weights = algebra.pseudoinverse(rows)[shown.indices]
        return side_by_side(
            matrix("X⁺", weights, gap_row=shown.gap, gap_column=gap_in_rows, digits=_INVERSE_DIGITS),
            matrix("y", rows.response, gap_row=gap_in_rows),
            sign("="),
            _vector("β", algebra.best_beta, shown),
        )

    card.paragraph("X has no inverse, unless square. Its pseudoinverse does the job:")
    card.formula("X⁺ = (XᵀX)⁻¹ Xᵀ,  β = X⁺y")
    card.matrices(typeset)
    card.paragraph("So each coefficient is a weighted sum of the y values, with weights that depend on X alone.")
