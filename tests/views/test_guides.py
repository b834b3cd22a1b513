import numpy as np
import pytest

from tests.states import from_columns
from tui_regress.base.rect import Rect
from tui_regress.regression import diagnostics
from tui_regress.regression.results import all_row_results
from tui_regress.views.guides import guide_marks
from tui_regress.views.scatter import diagnostic_scatter


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ x + factor(g)", "y ~ x | g"])
def test_a_row_on_a_contour_would_have_its_cooks_distance(formula):
    x, y = np.random.default_rng(0).normal(size=(2, 60))
    model = from_columns(formula, x=x, y=y, g=np.arange(60) % 12).model
    plot = diagnostics.Diagnostic(diagnostics.LEVERAGE)
    marks = guide_marks(plot, diagnostic_scatter(model, plot, Rect(0, 0, 60, 20)))
    leverages, heights = next(mark for mark in marks if mark.name == "Cook's D 0.5").paths[0]
    rows = all_row_results(model)
    row = rows.leverage.argmax()
    height = np.interp(rows.leverage[row], leverages, heights)
    assert rows.cooks_distance[row] * (height / rows.std_residual[row]) ** 2 == pytest.approx(0.5, rel=1e-3)
