import numpy as np
import pytest
from numpy.testing import assert_allclose

from tui_regress.formula.columns import values_of
from tui_regress.formula.parse import parse
from tui_regress.formula.script_source import python_design, r_design
from tui_regress.formula.spec import learn_spec


@pytest.mark.parametrize("text", ["log(y) ~ g * poly(a, 2)", "y/2 ~ factor(k) + poly(b, 2, raw = TRUE):abs(c - 3)"])
def test_python_source_gives_the_design(table, text):
    spec = learn_spec(parse(text, table), table, None)
    values = values_of(table, spec.formula.columns)
    source = python_design(spec, lambda name: f"d[{name!r}]")
    names = {"d": values}
    exec("\n".join(source.imports + source.definitions), names)
    assert_allclose(np.column_stack([eval(code, names) for code in source.columns]), spec.design(values))
    assert_allclose(eval(source.response, names), spec.response(values))


def test_r_source_renames_columns(table):
    design = r_design(learn_spec(parse("y/a ~ poly(a, 2) + g", table), table, None), {"a": "c 1"})
    assert (design.formula, design.needs_all_rows) == ("I(y/`c 1`) ~ poly(`c 1`, 2) + g", True)
