"""A row of the design put together from its variables' columns, which may be averages or differences."""

from collections.abc import Callable, Set

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.formula.coding import Coding
from tui_regress.regression.model import Model


def product_row(model: Model, columns_of: Callable[[Coding], Floats], differenced: Set[str] = frozenset()) -> Floats:
    """`columns_of` gives a variable's value in each of its columns.

    For the variables whose labels are in `differenced` it gives a change, which is zero in any term that lacks them.
    """
    row = np.zeros(model.coefficient_count)
    start = 0
    if model.formula.intercept:
        row[0] = 0.0 if differenced else 1.0
        start = 1
    for term in model.spec.coded_terms:
        width = 1
        for coding in term:
            width *= len(coding.suffixes)
        if differenced <= {coding.variable.label for coding in term}:
            product = np.ones(1)
            for coding in term:
                product = np.outer(columns_of(coding), product).ravel()  # the earlier variable changes fastest
            row[start : start + width] = product
        start += width
    return row


def level_names(model: Model, coding: Coding) -> tuple[str, ...]:
    return model.spec.level_names[coding.variable.label]


def uncoded_level_count(model: Model, coding: Coding) -> int:
    """1 where the baseline has no column, and 0 where every level has one."""
    return len(level_names(model, coding)) - len(coding.suffixes)


def level_columns(model: Model, coding: Coding, level: int) -> Floats:
    """A category's columns at the level in this position."""
    coded_levels = np.arange(len(coding.suffixes)) + uncoded_level_count(model, coding)
    return np.asarray(coded_levels == level, np.float64)
