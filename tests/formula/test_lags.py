import numpy as np
from numpy import nan
from numpy.testing import assert_array_equal

from tui_regress.data.table import NumberColumn
from tui_regress.formula.lags import with_lag_columns
from tui_regress.formula.parse import parse


def test_each_distinct_lag_is_a_column(table):
    formula = parse("y ~ lag(y) + lag(a, k = 2) + I(lag(a, 2)^2 - lag(log(lag(b))))", table)
    assert formula.predictors == ("lag(y)", "lag(a, 2)", "lag(log(lag(b)))")
    assert tuple(lag.name for lag in formula.lags) == formula.predictors
    assert formula.source_columns == ("y", "a", "b")
    assert formula.is_straight_in("lag(y)") and formula.variables[0].is_bare
    lagged = with_lag_columns(table, formula.lags)
    assert_array_equal(lagged.column("lag(a, 2)").values, [nan, nan, 1, 2, 4, 7])
    assert_array_equal(lagged.column("lag(log(lag(b)))").values, [nan, nan, *np.log([3, 1, 4, 1])])


def test_a_lag_takes_the_row_before_even_if_that_is_excluded(table, learned):
    spec, values = learned("y ~ lag(a)", table, np.array([True, True, False, True, True, True]))
    assert spec.design(values)[3].tolist() == [1, 4]
    assert spec.omissions == ("1 row left out: lag(a) is missing in row 1",)


def test_a_lag_keeps_its_columns_kind_and_levels(table_of):
    table = table_of(y=[1, 2, 3, 4], g="bbca", when=NumberColumn("when", np.arange(4.0), "date"))
    lagged = with_lag_columns(table, parse("y ~ lag(g) + lag(when, 9)", table).lags)
    assert lagged.column("lag(g)").levels == ("a", "b", "c")
    assert lagged.column("lag(g)").cells.to_list() == [None, "b", "b", "c"]
    assert lagged.column("lag(when, 9)").kind == "date"
    assert np.isnan(lagged.column("lag(when, 9)").values).all()


def test_a_table_that_has_its_lags_reads_formulas_as_before(table):
    formula = parse("y ~ lag(a) + .", table)
    lagged = with_lag_columns(table, formula.lags)
    assert with_lag_columns(lagged, formula.lags) is lagged
    assert parse("y ~ lag(a) + .", lagged).columns == formula.columns


def test_a_lag_is_not_mistaken_for_a_column_of_the_same_name(table_of, learned):
    spec, values = learned("y ~ lag(a) + `lag(a)` - 1", table_of(y=[1, 2], a=[5, 6], **{"lag(a)": [8, 9]}))
    assert spec.design(values)[1].tolist() == [5, 9]
