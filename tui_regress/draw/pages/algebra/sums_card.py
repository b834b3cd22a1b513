"""The card that has the normal equations as plain sums, before any matrix."""

from tui_regress.base.numbers import brief, figure
from tui_regress.base.text import aligned, shorten
from tui_regress.draw import ink
from tui_regress.draw.pages.algebra.card import Card
from tui_regress.draw.pages.algebra.notation import notation_for
from tui_regress.views.algebra import Algebra, excerpt

_SUM_DIGITS = 6
_MOST_SUMS = 5
_ROWS_FOR_BLANK_LINES = 12
_WIDEST_NAME = 24


def write_zero_derivatives(card: Card, algebra: Algebra) -> None:
    model = algebra.model
    card.rows_for_blank_lines = _ROWS_FOR_BLANK_LINES
    if model.formula.intercept and model.coefficient_count == 2:
        _write_for_line(card, algebra)
    else:
        _write_for_any_model(card, algebra)


def _write_for_line(card: Card, algebra: Algebra) -> None:
    total = notation_for(algebra.model).total
    # Under weights, w is a row's weight, and so cannot be the slope too.
    is_weighted = algebra.model.request.weights is not None
    b = "β0" if is_weighted else "b"
    w = "β1" if is_weighted else "w"
    count = "Σw" if is_weighted else "n"
    card.paragraph(f"Each residual is e = y - {b} - {w}·x, and S has a derivative by {b} and by {w}:")
    _write_sums(card, algebra, [(f"∂S/∂{b}", _sum_of("e", total)), (f"∂S/∂{w}", _sum_of("x·e", total))])
    card.paragraph("At the best line both are zero. Written out, that is two equations:")
    in_symbols = [
        (f"{count}·{b}", f"{total}x·{w}", f"{total}y"),
        (f"{total}x·{b}", f"{total}x²·{w}", f"{total}xy"),
    ]
    rows = []
    for (first, second, right), (by_b, by_w), value in zip(in_symbols, algebra.xtx, algebra.xty, strict=True):
        sign = "-" if by_w < 0 else "+"
        in_numbers = (f"{_text(by_b)}·{b}", sign, f"{_text(abs(by_w))}·{w}", "=", _text(value))
        rows.append([card.spelled(part) for part in (first, "+", second, "=", right, "   ", *in_numbers)])
    card.formula(*aligned(rows, left=(4, 10)))
    card.paragraph(f"They are the normal equations, and the best {b} and {w} solve both.")


def _write_for_any_model(card: Card, algebra: Algebra) -> None:
    model = algebra.model
    total = notation_for(model).total
    first_number = 0 if model.formula.intercept else 1
    sums = []
    for column, name in enumerate(model.spec.names):
        term = "e" if model.term_at(column) is None else f"{shorten(name, _WIDEST_NAME)}·e"
        sums.append((f"∂S/∂β{first_number + column}", _sum_of(term, total)))
    card.paragraph("S has a derivative by each coefficient: its column times the residuals, summed.")
    _write_sums(card, algebra, sums)
    card.paragraph("At the best β all are zero. These are the normal equations, one for each unknown.")


def _write_sums(card: Card, algebra: Algebra, sums: list[tuple[str, str]]) -> None:
    """`sums` has each coefficient's derivative, and the sum that it is made of."""
    shown = excerpt(len(sums), _MOST_SUMS)
    rows = []
    for column in shown.indices:
        derivative, total = map(card.spelled, sums[column])
        rows.append([f"{derivative} = -2 {total}", "   your sum:", figure(algebra.your_xte[column], 4)])
    lines = aligned(rows, left=(0, 1, 2))
    if shown.gap is not None:
        lines.insert(shown.gap, "⋮")
    card.formula(*lines, style=ink.YOURS if algebra.your_xte.any() else ink.BEST)


def _sum_of(term: str, total: str) -> str:
    return f"Σ {term}" if total == "Σ" else f"Σ w·{term}"


def _text(value: float) -> str:
    return brief(value, _SUM_DIGITS)
