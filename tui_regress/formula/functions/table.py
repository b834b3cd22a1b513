"""Every function that a formula can call."""

from tui_regress.formula.functions import (
    calendar,
    categories,
    intervals,
    lists,
    logic,
    maths,
    polynomials,
    splines,
    summaries,
    terms,
)

# The commonest come first, since a message lists only the first few.
_ENTRIES = (
    terms.AS_IS,
    maths.LOG,
    categories.FACTOR,
    polynomials.POLY,
    splines.NATURAL_SPLINE,
    splines.B_SPLINE,
    summaries.SCALE,
    intervals.CUT,
    logic.IF_ELSE,
    categories.RELEVEL,
    terms.OFFSET,
    terms.LAG,
    *maths.ELEMENTARY,
    categories.AS_FACTOR,
    categories.INTERACTION,
    maths.ROUND,
    *maths.PARALLEL_EXTREMES,
    *summaries.STATISTICS,
    summaries.QUANTILE,
    *categories.AS_NUMBERS,
    logic.IS_MISSING,
    *calendar.PARTS,
    calendar.AS_DATE,
    lists.COMBINE,
    lists.SEQUENCE,
)
FUNCTIONS = {function.name: function for function in _ENTRIES}

# What other languages call these same functions, in lower case. Typing one gets a hint.
OTHER_NAMES = {
    "ln": "log",
    "c": "factor",  # C() in patsy
    "ceil": "ceiling",
    "std": "sd",
    "stdev": "sd",
    "avg": "mean",
    "average": "mean",
    "if_else": "ifelse",
    "isna": "is.na",
    "isnan": "is.na",
    "wday": "weekday",
}

# R's functions that are not here, and what gives the same fitted values.
_SAME_FIT_AS_FACTOR = "factor(x) gives the same fit, with each level compared with the first"
SUBSTITUTES = {
    "ordered": _SAME_FIT_AS_FACTOR,
    "as.ordered": _SAME_FIT_AS_FACTOR,
    "as.character": "write factor(x) for a category",
    "as.logical": "write I(x != 0)",
    "complete.cases": "write !is.na(x)",
    "polym": polynomials.SEVERAL_COLUMNS,
}
