"""The cards that set up the equations and solve them."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.numbers import brief, figure
from tui_regress.base.text import aligned, counted
from tui_regress.draw import ink
from tui_regress.draw.pages.algebra.card import Card
from tui_regress.draw.pages.algebra.notation import notation_for, what_x_and_y_are
from tui_regress.draw.pages.algebra.typesetting import Lines, fraction, matrix, side_by_side, sign
from tui_regress.regression.errors.table import error_tag
from tui_regress.regression.model import Model
from tui_regress.regression.results import model_result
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
    equation = f"{model.formula.response.label} = {_right_side(model)} + ε"
    weights = model.request.weights
    if weights:
        card.paragraph("Each y is a mix of its predictors, plus an error:")
        card.formula(equation, f"ε ~ N(0, σ²/w), independent, with weight w = {weights.text}")
        card.paragraph("Any β leaves a residual e in each row. Their squares add up to")
        card.formula("S(β) = Σ w·e² = Σ w·(y - Xβ)²")
    else:
        card.paragraph("Each y is a weighted sum of its predictors, plus an error:")
        card.formula(equation, "ε ~ N(0, σ²), independent from row to row")
        card.paragraph("Any β leaves a residual e in each row. The sum of squares is")
        card.formula("S(β) = Σ e² = Σ (y - Xβ)²")
    ending = ":"
    if _is_line(model):
        ending = ". β is (intercept, slope):" if weights else ". β is (b, w):"
    card.paragraph(f"and least squares takes the β that makes S least{ending}")
    rows = [
        ("yours", _beta_text(algebra.your_beta), f"S = {figure(algebra.your_sse)}"),
        ("best", _beta_text(algebra.best_beta), f"S = {figure(algebra.sse)}"),
    ]
    yours, best = aligned(rows, gap=2, left=(0, 1, 2))
    card.blank_line()
    if algebra.hand:
        card.indented([yours], ink.YOURS)
    card.indented([best], ink.BEST)
    card.blank_line()
    result = model_result(model)
    card.paragraph(f"What is left estimates σ: √(S / {result.df_residual:,}) = {figure(result.sigma)}.")
    card.paragraph(what_x_and_y_are(model))


def _right_side(model: Model) -> str:
    offsets = [offset.label for offset in model.formula.offsets]
    effects = [f"α({effect.label})" for effect in model.formula.absorbed]
    return " + ".join([_weighted_sum(model), *offsets, *effects])


def _weighted_sum(model: Model) -> str:
    first_number = 0 if model.formula.intercept else 1
    terms = []
    for column, name in enumerate(model.spec.names):
        beta = f"β{first_number + column}"
        terms.append(beta if model.term_at(column) is None else f"{beta}·{name}")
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
        length = "weighted length" if algebra.model.request.weights else "length"
        card.paragraph(
            f"{sizes} Xβ can only be a mix of the columns of X, and y is not one, so no β solves them all. "
            f"We take the nearest: it misses y by a {length} of {figure(algebra.residual_length, 4)}."
        )
    card.paragraph(what_x_and_y_are(algebra.model))


def write_normal_equations(card: Card, algebra: Algebra) -> None:
    xt = notation_for(algebra.model).xt

    def typeset(most: int) -> Lines:
        shown = excerpt(len(algebra.best_beta), most)
        return side_by_side(
            _square_matrix(f"{xt}X", algebra.xtx, shown),
            _vector("β", algebra.best_beta, shown, _BETA_DIGITS),
            sign("="),
            _vector(f"{xt}y", algebra.xty, shown),
        )

    card.paragraph("At the bottom of the bowl, every derivative of S is zero:")
    card.formula(f"∂S/∂β = -2 {xt}(y - Xβ) = 0,  so  {xt}X·β = {xt}y")
    if algebra.model.request.weights:
        card.paragraph("W has the weights w down its diagonal, and 0 elsewhere.")
    card.paragraph("These normal equations are as many as the unknowns:")
    card.matrices(typeset)
    card.paragraph(f"The fit itself uses QR, since {xt}X loses half the digits.")


def write_solution(card: Card, algebra: Algebra) -> None:
    if _is_line(algebra.model):
        _write_solution_in_sums(card, algebra)
    else:
        _write_solution_in_matrices(card, algebra)


def _write_solution_in_matrices(card: Card, algebra: Algebra) -> None:
    model = algebra.model
    xt = notation_for(model).xt

    def typeset(most: int) -> Lines:
        shown = excerpt(len(algebra.best_beta), most)
        return side_by_side(
            _square_matrix(f"({xt}X)⁻¹", algebra.xtx_inverse, shown, _INVERSE_DIGITS),
            _vector(f"{xt}y", algebra.xty, shown),
            sign("="),
            _vector("β", algebra.best_beta, shown, _BETA_DIGITS),
        )

    card.paragraph("One predictor with an intercept has formulas in sums. For any model,")
    card.formula(f"β = ({xt}X)⁻¹ {xt}y")
    card.matrices(typeset)
    errors = "classical standard errors" if error_tag(model.request) else "standard errors"
    card.paragraph(f"σ² times the diagonal of ({xt}X)⁻¹ gives the squared {errors}.")
    if model_result(model).rank < model.coefficient_count:
        card.paragraph("A column that adds nothing is left out of the inverse, and shows as 0.")


def _write_solution_in_sums(card: Card, algebra: Algebra) -> None:
    model = algebra.model
    total = notation_for(model).total
    n, sum_x = algebra.xtx[0].tolist()
    sum_xx = float(algebra.xtx[1, 1])
    sum_y, sum_xy = algebra.xty.tolist()
    # Under weights, w is a row's weight, and so cannot be the slope too.
    is_weighted = model.request.weights is not None
    count = "Σw" if is_weighted else "n"
    count_text = _sum_text(n) if is_weighted else f"{model_result(model).n:,}"
    slope_name = "β1" if is_weighted else "w*"
    intercept_name = "β0" if is_weighted else "b*"
    card.paragraph("With one predictor, the normal equations solve in five sums:")
    card.formula(
        f"{count} = {count_text}   {total}x = {_sum_text(sum_x)}   {total}y = {_sum_text(sum_y)}",
        f"{total}x² = {_sum_text(sum_xx)}   {total}xy = {_sum_text(sum_xy)}",
        style=ink.STRONG,
    )

    # The fractions' values come from centred sums, which keep the digits that subtracting the plain ones would lose.
    intercept, slope = model.fit.coefficients.tolist()
    _write_quotient(
        card,
        slope_name,
        fraction(f"{count}·{total}xy - {total}x·{total}y", card.spelled(f"{count}·{total}x² - ({total}x)²")),
        fraction(_sum_text(n * algebra.centred_xty[1]), _sum_text(n * algebra.centred_xtx[1, 1])),
        slope,
    )
    _write_quotient(
        card,
        intercept_name,
        fraction(f"{total}y - {slope_name}·{total}x", count),
        fraction(_sum_text(n * algebra.best_beta[0]), count_text),
        intercept,
    )


def _write_quotient(card: Card, name: str, in_sums: Lines, in_numbers: Lines, value: float) -> None:
    card.blank_line()
    card.indented(side_by_side([f"{name} ="], in_sums, ["="], in_numbers, [f"= {figure(value)}"]))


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

    xt = notation_for(algebra.model).xt
    is_weighted = algebra.model.request.weights is not None
    inverse = "weighted pseudoinverse" if is_weighted else "pseudoinverse"
    card.paragraph(f"X has no inverse, unless square. Its {inverse} does the job:")
    card.formula(f"X⁺ = ({xt}X)⁻¹ {xt},  β = X⁺y")
    card.matrices(typeset)
    if is_weighted:
        card.paragraph("So each coefficient is a mix of the y values, in amounts that depend on X and W alone.")
    else:
        card.paragraph("So each coefficient is a weighted sum of the y values, with weights that depend on X alone.")
