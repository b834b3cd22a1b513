"""The selected line of the Model page's table, in words."""

import math

from tui_regress.base.numbers import brief, p_clause
from tui_regress.base.text import listed
from tui_regress.regression import means
from tui_regress.regression.effects import category_name, group_effects
from tui_regress.regression.interpretation import coefficient_sentence
from tui_regress.regression.model import Model
from tui_regress.regression.term_tests import containing_terms, term_table
from tui_regress.state.state import State
from tui_regress.views.term_lines import LineKind, TermLine, can_open, category_of, short_name


def line_sentence(state: State, line: TermLine) -> str:
    model = state.model
    if line.kind is LineKind.MEAN:
        return _mean_sentence(model, line)
    if line.kind is LineKind.DIFFERENCE:
        return _difference_sentence(model, line)
    if line.kind is LineKind.GROUP_EFFECT:
        return _effect_sentence(state, line)
    if line.kind is LineKind.TERM and can_open(model, line.term):
        return _term_sentence(state, line)
    return coefficient_sentence(model, line.column, state.view.held)


def _term_sentence(state: State, line: TermLine) -> str:
    model = state.model
    terms = model.formula.terms
    term = terms[line.term]
    name = short_name(term.label, term)
    if not term_table(model)[line.term].df:
        return f"{name} has no test: the other terms already explain all that it could."
    containing = [short_name(terms[other].label, terms[other]) for other in containing_terms(model.formula)[line.term]]
    sentence = f"F tests {name} as a whole"
    if len(terms) > len(containing) + 1:
        sentence += ", after the other terms"
    if containing:
        sentence += f", leaving aside {listed(containing)}"
    if term.label == state.view.open_term:
        if category_of(model, line.term) and term_table(model)[line.term].df > 1:
            return f"{sentence}. A difference has Tukey's p, which allows for every pair; a coefficient's p does not."
        return f"{sentence}."
    if category_of(model, line.term):
        return f"{sentence}. Enter opens its adjusted means."
    return f"{sentence}. Enter opens {'its effect in each group' if len(term.variables) > 1 else 'its coefficients'}."


def _mean_sentence(model: Model, line: TermLine) -> str:
    category = category_of(model, line.term)
    assert category is not None
    level = means.adjusted_means(model, category)[line.place]
    notes = means.means_notes(model, category)
    if math.isnan(level.mean.estimate):
        return f"{level.level} has no mean: a combination of levels has no rows, or a term is redundant."
    where = f"Where {category_name(category)} is {level.level}"
    return "; ".join([f"{where}, {model.formula.response.label} averages {brief(level.mean.estimate)}", *notes]) + "."


def _difference_sentence(model: Model, line: TermLine) -> str:
    category = category_of(model, line.term)
    assert category is not None
    pair = means.pairwise_differences(model, category)[line.place]
    estimate = pair.difference.estimate
    if math.isnan(estimate):
        return f"The rows do not determine the difference between {pair.later} and {pair.earlier}."
    direction = "above" if estimate >= 0 else "below"
    sentence = f"The adjusted mean for {pair.later} is {brief(abs(estimate))} {direction} that for {pair.earlier}"
    return f"{sentence}; {p_clause(pair.difference.p_value)}, with Tukey's adjustment for comparing every pair."


def _effect_sentence(state: State, line: TermLine) -> str:
    model = state.model
    term = model.formula.terms[line.term]
    found = group_effects(model, line.term, state.view.held)[line.place]
    subject = f"The {'difference' if all(each.is_category for each in term.variables) else 'slope of'} {found.change}"
    if math.isnan(found.effect.estimate):
        return f"{subject} cannot be estimated where {found.group}."
    sentence = f"{subject} is {brief(found.effect.estimate)} where {found.group}"
    return f"{sentence}, with any other predictor at its value in Predict; p tests it against 0."
