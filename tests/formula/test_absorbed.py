import numpy as np
import pytest

from tui_regress.formula.choose import toggle_predictor
from tui_regress.formula.parse import FormulaError, parse
from tui_regress.formula.script_source import r_design


@pytest.fixture
def panel(table_of):
    rows = range(404)
    return table_of(
        y=[row % 7 for row in rows],
        x=[row % 5 for row in rows],
        firm=[f"f{row // 4}" if row != 2 else None for row in rows],
        code=[row // 2 for row in rows],
        arm="ab" * 202,
    )


def test_absorbed_columns_are_not_predictors(panel, learned):
    spec, values = learned("y ~ 0 + . | firm + code^arm", panel)
    formula = spec.formula
    assert [effect.columns for effect in formula.absorbed] == [("firm",), ("code", "arm")]
    assert (formula.predictors, formula.absorbed_columns) == (("x",), ("firm", "code", "arm"))
    assert formula.columns == ("y", "x", "firm", "code", "arm")
    assert spec.names == ("(Intercept)", "x")
    assert spec.design({"x": np.array([3.0])}).tolist() == [[1, 3]]
    assert spec.omissions == ("1 row left out: firm is missing in row 3",)
    assert np.flatnonzero(np.isnan(spec.response(values))).tolist() == np.flatnonzero(~spec.usable).tolist() == [2]


def test_r_source_is_what_fixest_reads(panel, learned):
    spec, _ = learned("y ~ (x + arm)^2 | firm + code^arm", panel)
    assert r_design(spec, {"code": "c1"}).formula == "y ~ x + arm + x:arm | firm + c1^arm"


@pytest.mark.parametrize(
    ("text", "suggestion"),
    [
        ("y ~ x + firm", "y ~ x | firm"),
        ("y ~ firm - 1", "y ~ 1 | firm"),
        ("log(y) ~ firm * arm + offset(x) + factor(code)", "log(y) ~ arm + offset(x) | firm + code + firm^arm"),
        ("y ~ x + factor(code) | arm", "y ~ x | arm + code"),
        ("y ~ x * firm", None),
        ("y ~ factor(code + 1)", None),
    ],
)
def test_a_large_category_offers_to_be_absorbed(panel, text, suggestion):
    with pytest.raises(FormulaError, match="at most 100") as caught:
        parse(text, panel)
    assert caught.value.suggested_formula == suggestion
    assert ("absorbed" in str(caught.value)) == (suggestion is not None)
    if suggestion:
        assert parse(suggestion, panel).text == suggestion


def test_the_picker_passes_the_offer_on(panel):
    with pytest.raises(FormulaError, match=r"^'firm' has 101 levels.*y ~ x \| firm$") as caught:
        toggle_predictor(parse("y ~ x", panel), panel, "firm")
    assert caught.value.suggested_formula == "y ~ x | firm"
