"""Your line and the points under weights, filters, clusters, offsets, lags, 0/1 responses and absorbed effects."""

import numpy as np
import pytest
import statsmodels.api as sm

from tests.driving import Player
from tests.states import from_columns
from tui_regress.regression.design_rows import DesignRows
from tui_regress.regression.options import ModelOptions
from tui_regress.views.algebra import algebra_of
from tui_regress.views.model_slice import slice_of
from tui_regress.views.scatter import data_scatter, data_window

COUNT = 48
DRAW = np.random.default_rng(3)
FIRM = np.arange(COUNT) % 6
X = DRAW.uniform(1, 5, COUNT) + 2 * FIRM
Z = DRAW.normal(size=COUNT)
COLUMNS = {
    "x": X,
    "z": Z,
    "y": 0.5 * X + Z - 3 * FIRM + DRAW.normal(size=COUNT),
    "w": DRAW.uniform(0.5, 4, COUNT),
    "firm": [f"f{number}" for number in FIRM],
    "won": ["yes" if value > 0 else "no" for value in Z],
    "flag": (Z > 0).astype(float),
}


def player_of(formula, columns=COLUMNS, **options):
    state = from_columns(formula, **columns)
    return Player(state.with_request(ModelOptions(**options).applied_to(state.request)))


def column(player, name):
    return player.doc.model.data.column(name, slice(None))


def point(player):
    return slice_of(player.state).points.position(player.state.view.selected)


def dummies(player):
    return np.eye(6)[column(player, "firm").astype(int)]


def test_an_added_and_dragged_point_takes_its_weight_cluster_and_filter_from_the_selected_row():
    row = int(np.flatnonzero(Z > -0.5)[3])
    player = player_of("y ~ x", weights="w", where="z > -0.5", cluster=["firm"]).press(f".*{row} a")
    assert player.state.message == f"Added row 49, with the z, w, firm of row {row + 1}."
    player.press("up up right space")
    assert [column(player, name)[-1] for name in ("w", "z", "firm")] == [COLUMNS["w"][row], Z[row], FIRM[row]]
    x, y, w, firm = (column(player, name)[column(player, "z") > -0.5] for name in ("x", "y", "w", "firm"))
    wanted = sm.WLS(y, sm.add_constant(x), w).fit(cov_type="cluster", cov_kwds={"groups": firm}, use_t=True)
    summary = slice_of(player.state).slope_summary
    found = [player.hand.yours.slope, summary.std_error, summary.conf_low, summary.p_value]
    assert found == pytest.approx([wanted.params[1], wanted.bse[1], wanted.conf_int()[1, 0], wanted.pvalues[1]])
    covariance = np.cov(x, y, aweights=w)
    assert summary.correlation == pytest.approx(covariance[0, 1] / np.sqrt(covariance.diagonal().prod()))


@pytest.mark.parametrize("where", ["x > 6", "x < 4 | x > 12", "z > 1", 'firm == "f3"'])
def test_an_added_point_meets_the_filter_whichever_row_is_selected(where):
    player = player_of("y ~ x + z", where=where)
    count = player.doc.model.fit.n
    assert player.press("a space").doc.model.fit.n == count + 1


@pytest.mark.parametrize(
    ("options", "said"),
    [({"where": "x > 1"}, "outside the filter, x > 1"), ({"weights": "x - 1"}, "its weight, x - 1, is not above zero")],
)
def test_a_point_cannot_be_dragged_or_typed_out_of_the_fit(options, said):
    player = player_of("y ~ x", **options).press("space left*20")
    assert said in player.state.message and player.doc.model.fit.n == COUNT
    assert said in player.press("=").enter("0 0").state.dialog.error


def test_a_row_outside_the_filter_cannot_be_grabbed():
    state = player_of("y ~ x", where="x > 6").state.with_view(selected=0)
    state = Player(state).press("space").state
    assert not state.grabbed and "outside the filter" in state.message


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ log(x)"])
@pytest.mark.parametrize("start", ["space", "a"])
def test_a_drag_reads_only_a_few_rows_under_a_filter_and_weights(formula, start, monkeypatch):
    columns = {name: np.tile(COLUMNS[name], 500) for name in ("x", "y", "z", "w")}
    player = player_of(formula, columns, where="z > -9 & x < 14", weights="w").press(f"{start} up right")
    sizes = []
    read = DesignRows.read_as_given

    def counting_read(*arguments):
        block = read(*arguments)
        sizes.append(len(block))
        return block

    monkeypatch.setattr(DesignRows, "read_as_given", counting_read)
    player.press("up right down left")
    assert sizes and max(sizes) == 1


@pytest.mark.parametrize("formula", ["y ~ x + offset(2 * z)", "y ~ x + offset(2 * z) | firm"])
def test_with_an_offset_the_line_the_bowl_and_the_points_agree(formula):
    player = player_of(formula, weights="w").press("space up right space a up space")
    others = dummies(player) if "|" in formula else np.ones(COUNT + 1)
    design = np.column_stack([column(player, "x"), others])
    weights = column(player, "w")
    wanted = sm.WLS(column(player, "y") - 2 * column(player, "z"), design, weights).fit()
    x, y = slice_of(player.state).points.at(slice(None))
    assert y - player.hand.yours.at(x) == pytest.approx(wanted.resid)
    hand = player.press("w w B").hand
    sse = weights @ (y - hand.yours.at(x)) ** 2
    assert hand.surface.mean_loss(hand.yours) == pytest.approx(sse / weights.sum())
    assert algebra_of(player.state).your_sse == pytest.approx(sse)
    assert "z is an offset" in slice_of(player.press("t").state).why_no_line


@pytest.mark.parametrize(("term", "transform"), [("x", np.array), ("log(x)", np.log)])
def test_the_within_picture_has_the_slope_and_the_residuals_of_the_model_with_dummies(term, transform):
    player = player_of(f"y ~ {term} + z | firm").press(".*8")
    window = data_window(player.state)
    assert point(player.press("a")) == pytest.approx(
        (window.x.middle, window.y.middle), abs=0.1 * window.x.length + 0.3
    )
    assert column(player, "firm")[-1] == FIRM[8] and "firm of row 9" in player.state.message
    before = np.array(point(player))
    canvas = data_scatter(player.state).canvas
    cells_moved = (point(player.press("up up right right space")) - before) / [canvas.cell_width, canvas.cell_height]
    assert cells_moved == pytest.approx([2, 2], abs=0.5)

    others = np.column_stack([column(player, "z"), dummies(player)])
    wanted = sm.OLS(column(player, "y"), np.column_stack([transform(column(player, "x")), others])).fit()
    model_slice = slice_of(player.state)
    x, y = model_slice.points.at(slice(None))
    assert player.hand.yours.slope == pytest.approx(wanted.params[0])
    assert y - player.hand.yours.at(x) == pytest.approx(wanted.resid)
    hand = player.press("w b g").hand
    assert hand.surface.mean_loss(hand.yours) == pytest.approx(np.mean((y - hand.yours.at(x)) ** 2))
    summary = model_slice.slope_summary
    left_over = [sm.OLS(values, others).fit().resid for values in (transform(column(player, "x")), column(player, "y"))]
    assert (summary.correlation, summary.correlation_kind) == (pytest.approx(np.corrcoef(left_over)[0, 1]), "within")


def test_an_excluded_row_has_no_point_in_the_within_picture():
    assert "it is excluded" in player_of("y ~ x | firm").press("x space").state.message


def test_under_a_lag_y_moves_and_x_belongs_to_an_earlier_row():
    player = player_of("y ~ lag(y)").press("/").enter("5").press("space up")
    y = column(player, "y")
    assert y[4] > COLUMNS["y"][4] and player.hand.yours.slope == pytest.approx(np.polyfit(y[:-1], y[1:], 1)[0])
    assert player.press("right").state.message == "lag(y) belongs to an earlier row: change y in row 4."
    assert column(player.press("=").enter("7"), "lag(y)")[5] == 7
    assert "earlier row" in player.press("=").enter("1 2").state.dialog.error
    assert "no earlier row" in player.press("escape space a").state.message and not player.request.edits.added


@pytest.mark.parametrize("response", ["won", "flag", "factor(flag)"])
def test_a_response_of_0_and_1_is_dragged_from_one_to_the_other(response):
    player = player_of(f"{response} ~ x").press("space")
    assert [point(player.key(key))[1] for key in ("up", "up", "down", "down")] == [1, 1, 0, 0]
    assert point(player.press("=").enter("y=1"))[1] == 1
    assert point(player.press("space a"))[1] == 0
    wanted = np.polyfit(column(player, "x"), [1, *COLUMNS["flag"][1:], 0], 1)[0]
    assert player.hand.yours.slope == pytest.approx(wanted)


def test_a_response_of_two_levels_takes_no_other_number_and_a_comparison_is_not_dragged():
    assert "y is 1 where won is yes" in player_of("won ~ x").press("space =").enter("3 0.5").state.dialog.error
    player = player_of("I(z > 0) ~ x").press("space up")
    assert "only ever 0 or 1" in player.state.message and not player.request.edits.cells
    assert point(player.press("=").enter("y=-4"))[1] == 0


def test_reset_keeps_the_filter_the_weights_and_the_errors():
    player = player_of("y ~ x", weights="w", where="z > -9", errors="hc1")
    start = player.request
    assert player.press("space up space a space x w R").request == start and player.doc.line is None


def test_what_is_held_is_stated():
    player = player_of("y ~ x + z + won")
    state = player.state.with_view(group_cursor=1)
    commonest = max(["no", "yes"], key=COLUMNS["won"].count)
    assert slice_of(state).held_text == f"z at its median, {np.median(Z):.3g}; won at its commonest level, {commonest}"
    assert slice_of(state.with_view(held=(("z", 7.0),))).held_text.startswith("z at 7, as chosen;")
    assert f"summary's {state.model.fit.coefficients[0]:.4g}" in slice_of(state).intercept_text
    assert slice_of(state).slope_summary.correlation_kind == "partial"
    assert slice_of(player.state).slope_summary is None
    alone = slice_of(player_of("y ~ x").state)
    assert (alone.held_text, alone.intercept_text) == ("", "")
