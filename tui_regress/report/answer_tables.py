"""Term tests and adjusted means, as tables that the text and Markdown reports both set.

Each imports its work late, since most reports have none of these tables.
"""

from msgspec import Struct

from tui_regress.formula.terms import Variable
from tui_regress.regression.model import Model
from tui_regress.report import r_style
from tui_regress.report.summary import Summary

_F_DIGITS = 5


class AnswerTable(Struct, frozen=True):
    title: str
    columns: dict[str, list[str]]  # by heading. The first holds users' names, and the others figures
    notes: list[str]


def answer_tables(summary: Summary) -> list[AnswerTable]:
    model = summary.model
    tables = [_term_tests(model)] if _has_joint_tests(model) else []
    if summary.means_of:
        tables.append(_means(model, summary.means_of))
        differences = _differences(model, summary.means_of)
        if differences:
            tables.append(differences)
    return tables


def _has_joint_tests(model: Model) -> bool:
    """Otherwise each term's F is the square of its coefficient's t."""
    terms = model.formula.terms
    slope_count = model.coefficient_count - 1 if model.formula.intercept else model.coefficient_count
    return slope_count > len(terms) or any(len(term.variables) > 1 for term in terms)


def _term_tests(model: Model) -> AnswerTable:
    from tui_regress.regression.term_tests import term_table

    terms = term_table(model)
    columns = {
        "Term": [term.label for term in terms],
        "Df": [str(term.df) for term in terms],
        "F value": r_style.column([term.f_statistic for term in terms], _F_DIGITS),
        "Pr(>F)": r_style.p_values([term.p_value for term in terms]),
    }
    return AnswerTable("Tests of terms (type II)", columns, [])


def _means(model: Model, category: Variable) -> AnswerTable:
    from tui_regress.regression import means
    from tui_regress.regression.effects import category_name

    levels = means.adjusted_means(model, category)
    found = [level.mean for level in levels]
    values, errors = r_style.estimate_columns([each.estimate for each in found], [each.std_error for each in found])
    lows, highs = r_style.estimate_columns([each.conf_low for each in found], [each.conf_high for each in found])
    columns = {
        "Level": [level.level for level in levels],
        "n": [str(level.n) for level in levels],
        "Mean": values,
        "Std. Error": errors,
        "2.5 %": lows,
        "97.5 %": highs,
    }
    title = f"Adjusted means of {model.formula.response.label} by {category_name(category)}"
    return AnswerTable(title, columns, means.means_notes(model, category))


def _differences(model: Model, category: Variable) -> AnswerTable | None:
    from tui_regress.regression.means import pairwise_differences

    pairs = pairwise_differences(model, category)
    if not pairs:
        return None
    found = [pair.difference for pair in pairs]
    values, errors = r_style.estimate_columns([each.estimate for each in found], [each.std_error for each in found])
    columns = {
        "Levels": [pair.label for pair in pairs],
        "Estimate": values,
        "Std. Error": errors,
        "p (Tukey)": r_style.p_values([each.p_value for each in found]),
    }
    return AnswerTable("Differences between the means", columns, [])
