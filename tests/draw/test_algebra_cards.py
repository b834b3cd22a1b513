"""The numbers on each Algebra card, against numpy, under weights, offsets and absorbed effects."""

import re

import numpy as np
import pytest

from tests.driving import Player
from tests.states import from_columns, from_sample
from tui_regress.regression.options import ModelOptions

DRAW = np.random.default_rng(5)
X, Z, OFFSET, NOISE = DRAW.normal(size=(4, 24))
GROUP = np.arange(24) % 4
WEIGHT = DRAW.uniform(0.5, 4, 24)
Y = 2 + X - Z + GROUP + OFFSET + NOISE


def without_groups(values, weight):
    means = np.bincount(GROUP, weight * values) / np.bincount(GROUP, weight)
    return values - means[GROUP] + np.average(values, weights=weight)


def assert_shows(card, *values):
    card = re.sub(r"(?<=[bw0]) +- +", " -", card)  # a sign that stands between two terms
    shown = np.array([float(text) for text in re.findall(r"-?\d+(?:\.\d+)?(?:e-?\d+)?", card)])
    for value in np.concatenate([np.ravel(each) for each in values]):
        assert np.isclose(shown, value, rtol=6e-3, atol=0).any(), f"{value} is not on\n{card}"


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("terms", ["x", "x + z", "x + offset(o)", "x | g", "x + z + offset(o) | g"])
def test_every_card(terms, is_weighted):
    state = from_columns(f"y ~ {terms}", x=X, z=Z, o=OFFSET, g=GROUP, v=WEIGHT, y=Y)
    state = state.with_request(ModelOptions(weights="v" if is_weighted else None).applied_to(state.request))
    player = Player(state, (100, 30)).press("5 w*3 b*2")
    cards = []
    for _ in range(8):
        cards.append("\n".join(player.lines[1:-1]))
        player.press("right")

    weight = WEIGHT if is_weighted else np.ones(24)
    columns = [X, Z] if "z" in terms else [X]
    y = Y - OFFSET if "offset" in terms else Y
    df = 24 - 1 - len(columns)
    if "|" in terms:
        columns = [without_groups(column, weight) for column in columns]
        y = without_groups(y, weight)
        df -= 3
    design = np.column_stack([np.ones(24), *columns])
    xtw = design.T * weight
    inverse = np.linalg.inv(xtw @ design)
    beta = inverse @ xtw @ y
    sse = weight @ (y - design @ beta) ** 2
    sst = weight @ (y - np.average(y, weights=weight)) ** 2

    yours = beta.copy()
    line = player.hand.yours
    best = player.hand.bowl.best
    yours[:2] += [line.at(0) - best.at(0), line.slope - best.slope]
    your_residuals = y - design @ yours
    your_sse = weight @ your_residuals**2
    assert your_sse > sse * 1.01

    assert_shows(cards[0], beta, yours, sse, your_sse, df, np.sqrt(sse / df))
    assert_shows(cards[1], xtw @ your_residuals, *([] if "z" in terms else [xtw @ design, xtw @ y]))
    assert_shows(cards[2], design[[0, -1]], y[[0, -1]], beta, np.sqrt(sse))
    assert_shows(cards[3], xtw @ design, xtw @ y, beta)
    assert_shows(cards[4], inverse if "z" in terms else xtw @ design, xtw @ y, beta)
    assert_shows(cards[5], (inverse @ xtw)[:, [0, -1]], y[[0, -1]], beta)
    assert_shows(cards[6], xtw @ your_residuals, np.degrees(np.arcsin(np.sqrt(sse / your_sse))))
    assert_shows(cards[7], sst, sst - sse, sse, 1 - sse / sst, your_sse, 1 - your_sse / sst)

    for card in cards:
        assert ("weighted ─" in card or "weighted ·" in card) == is_weighted
        assert ("y less offset" in card) == ("offset" in terms)
        assert ("effects taken out ─" in card) == ("|" in terms)
    assert ("XᵀWX" in cards[3]) == ("Σ w·e²" in cards[0]) == ("XᵀWe" in cards[6]) == is_weighted
    assert ("within R²" in cards[7]) == ("|" in terms)


def test_a_model_with_no_line_to_fit_by_hand_shows_only_the_best_coefficients():
    screen = Player(from_sample("penguins", "bill_depth_mm ~ bill_length_mm + species")).press("5").screen
    assert "best " in screen and "yours" not in screen
