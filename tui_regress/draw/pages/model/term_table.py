"""The summary's table: terms with their tests, and the coefficients, means and slopes under them."""

import math
from collections.abc import Sequence

from msgspec import Struct

from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.numbers import brief, figure, probability
from tui_regress.base.records import replace
from tui_regress.base.text import shorten_middle, width
from tui_regress.draw import symbols
from tui_regress.draw.pages.model.table import Figures, figures_width, is_roomy, table_lines
from tui_regress.formula.spec import INTERCEPT_TERM
from tui_regress.regression import means, results
from tui_regress.regression.combinations import Combination
from tui_regress.regression.effects import group_effects, held_partners, parts_of, zero_point
from tui_regress.regression.errors.table import error_tag
from tui_regress.regression.model import Model
from tui_regress.regression.predictors import ChosenValues
from tui_regress.regression.term_tests import term_table
from tui_regress.report.r_style import stars
from tui_regress.views.term_lines import LineKind, TermLine, can_open, category_of, short_name

_FULL_DIGITS = 5
_FEWEST_DIGITS = 3
_F_DIGITS = 4
_LARGEST_FIXED_T = 1e4
_MOST_T_DECIMALS = 3
_NAME_WIDTH_WORTH_DIGITS = 24
# What is left out, and the digits, to set the columns well apart. The first that does is taken.
_ROOMY_CHOICES = [([], _FULL_DIGITS), (["F"], _FULL_DIGITS), (["F"], _FULL_DIGITS - 1)]
_NOTABLE_VIF = 5
_NAME_WIDTH_WORTH_COLUMNS = {("VIF",): 18, ("2.5%", "97.5%"): 11}  # in the order in which they are left out
_NARROWEST_NAME = 4
_LONGEST_TAG_IN_HEADING = 4
_INDENT = "  "
_P_HEADING = "p    "  # padded to stand clear of the stars


class _Row(Struct, frozen=True, kw_only=True):
    """None is a figure that this kind of line does not have."""

    name: str
    is_pending: bool = False
    n: int | None = None
    true_value: float | None = None
    estimate: float | None = None
    std_error: float | None = None
    t_value: float | None = None
    df: int | None = None
    f_statistic: float | None = None
    p_value: float | None = None
    conf_low: float | None = None
    conf_high: float | None = None
    vif: float | None = None


@cached(keep=4)
def term_table_lines(
    model: Model, lines: tuple[TermLine, ...], open_term: str, held: ChosenValues, cells: int
) -> list[str]:
    """To leave room for the names, first digits are given up, and then columns."""
    rows = [_row(model, line, open_term, held) for line in lines]
    names = [row.name for row in rows]
    tag = error_tag(model.request)
    error_heading = f"{tag} s.e." if 0 < len(tag) <= _LONGEST_TAG_IN_HEADING else "Std.Err"
    left_out = [] if _has_several_slopes(model) else ["VIF"]
    choices = _ROOMY_CHOICES
    if not any(row.vif is not None and row.vif >= _NOTABLE_VIF for row in rows):
        choices = [*choices, (["F", "VIF"], _FULL_DIGITS), (["F", "VIF"], _FULL_DIGITS - 1)]
    for more_left_out, digits in choices:
        figures = _figures(rows, error_heading, digits, [*left_out, *more_left_out])
        if is_roomy(cells, names, figures):
            return table_lines(cells, names, figures)

    left_out.append("F")
    widest_name = max(map(width, names))
    for headings, worthwhile_width in _NAME_WIDTH_WORTH_COLUMNS.items():
        narrowest = _figures(rows, error_heading, _FEWEST_DIGITS + 1, left_out)
        if cells - figures_width(narrowest) < min(widest_name, worthwhile_width):
            left_out += headings
    for digits in range(_FULL_DIGITS - 1, _FEWEST_DIGITS - 1, -1):
        figures = _figures(rows, error_heading, digits, left_out)
        if cells - figures_width(figures) >= min(widest_name, _NAME_WIDTH_WORTH_DIGITS):
            break
    name_width = max(cells - figures_width(figures), _NARROWEST_NAME)
    return table_lines(cells, [shorten_middle(name, name_width) for name in names], figures)


def _has_several_slopes(model: Model) -> bool:
    """With one, its VIF is 1."""
    return sum(not result.is_intercept for result in results.coefficient_table(model)) > 1


def _row(model: Model, line: TermLine, open_term: str, held: ChosenValues) -> _Row:
    if line.term == INTERCEPT_TERM:
        return _coefficient_row(model, line.column)
    if line.is_inner:
        row = if_ready(lambda: _inner_row(model, line, held)) or _Row(name=symbols.PENDING, is_pending=True)
        return replace(row, name=_INDENT + row.name)

    term = model.formula.terms[line.term]
    row = _coefficient_row(model, line.column) if line.kind is LineKind.WHOLE_TERM else _Row(name=term.label)
    name = short_name(row.name, term)
    if can_open(model, line.term):
        name += " ▼" if term.label == open_term else " ►"
    tests = if_ready(lambda: term_table(model))
    if tests is None:
        return replace(row, name=name, is_pending=True)
    test = tests[line.term]
    p_value = test.p_value if row.p_value is None else row.p_value
    return replace(row, name=name, df=test.df, f_statistic=test.f_statistic, p_value=p_value)


def _inner_row(model: Model, line: TermLine, held: ChosenValues) -> _Row:
    if line.kind is LineKind.COEFFICIENT:
        return replace(_coefficient_row(model, line.column), name=_inner_coefficient_name(model, line))
    if line.kind is LineKind.GROUP_EFFECT:
        found = group_effects(model, line.term, held)[line.place]
        is_slope = not all(each.is_category for each in model.formula.terms[line.term].variables)
        return _combination_row(f"slope, {found.group}" if is_slope else found.label, found.effect)
    category = category_of(model, line.term)
    assert category is not None
    if line.kind is LineKind.MEAN:
        level = means.adjusted_means(model, category)[line.place]
        return replace(_combination_row(f"mean {level.level}", level.mean), n=level.n, p_value=None)
    pair = means.pairwise_differences(model, category)[line.place]
    # An interval with no adjustment would contradict Tukey's p.
    return replace(_combination_row(pair.label, pair.difference), conf_low=None, conf_high=None)


def _inner_coefficient_name(model: Model, line: TermLine) -> str:
    if can_open(model, line.term):
        return short_name(model.spec.names[line.column], model.formula.terms[line.term])
    return f"at {zero_point(model, held_partners(model, parts_of(model, line.column)))}"


def _coefficient_row(model: Model, column: int) -> _Row:
    table = results.coefficient_table(model)
    result = table[column - table[0].column]
    return _Row(
        name=result.name,
        true_value=result.true_value,
        estimate=result.estimate,
        std_error=result.std_error,
        t_value=result.t_value,
        p_value=result.p_value,
        conf_low=result.conf_low,
        conf_high=result.conf_high,
        vif=None if result.is_intercept else result.vif,
    )


def _combination_row(name: str, found: Combination) -> _Row:
    return _Row(
        name=name,
        estimate=found.estimate,
        std_error=found.std_error,
        p_value=found.p_value,
        conf_low=found.conf_low,
        conf_high=found.conf_high,
    )


def _figures(rows: Sequence[_Row], error_heading: str, digits: int, left_out: Sequence[str]) -> Figures:
    """A column that would be empty is left out too."""
    has_joint_test = any(row.df not in (None, 1) for row in rows)
    figures = {
        "n": ["" if row.n is None else f"{row.n:,}" for row in rows],
        "True": ["" if row.true_value is None else brief(row.true_value) for row in rows],
        "Estimate": [_text(row.estimate, _FULL_DIGITS) for row in rows],
        error_heading: [_text(row.std_error, digits) for row in rows],
        "t": [_t_or_f_text(row, digits) if "F" in left_out else _t_text(row.t_value, digits) for row in rows],
        "F": [_f_text(row) for row in rows],
        "df": [str(row.df) if has_joint_test and row.df is not None else "" for row in rows],
        _P_HEADING: [_p_text(row.p_value, digits) for row in rows],
        "2.5%": [_text(row.conf_low, digits) for row in rows],
        "97.5%": [_text(row.conf_high, digits) for row in rows],
        "VIF": [_text(row.vif, digits) for row in rows],
    }
    return {heading: cells for heading, cells in figures.items() if any(cells) and heading not in left_out}


def _text(value: float | None, digits: int) -> str:
    return "" if value is None else figure(value, digits)


def _t_text(t_value: float | None, digits: int) -> str:
    if t_value is not None and math.fabs(t_value) < _LARGEST_FIXED_T:
        return f"{t_value:.{min(digits - 1, _MOST_T_DECIMALS)}f}"
    return _text(t_value, _FEWEST_DIGITS)


def _f_text(row: _Row) -> str:
    return symbols.PENDING if row.is_pending else _text(row.f_statistic, _F_DIGITS)


def _t_or_f_text(row: _Row, digits: int) -> str:
    """With no room for a column of F, a term that has no t gives its F in that place."""
    if row.t_value is not None:
        return _t_text(row.t_value, digits)
    f_text = _f_text(row)
    return f"F {f_text}" if f_text else ""


def _p_text(p_value: float | None, digits: int) -> str:
    if p_value is None:
        return ""
    text = probability(p_value, 3 if digits == _FULL_DIGITS else 2).replace(" ", "")
    return f"{text} {stars(p_value):3}"
