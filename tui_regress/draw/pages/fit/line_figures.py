"""A line's figures as text, and their labels."""

from typing import NamedTuple

from tui_regress.base.background import Pending, if_ready
from tui_regress.base.numbers import UNDEFINED, digits_to_resolve, figure
from tui_regress.draw import symbols
from tui_regress.draw.pages.fit.columns import DIGITS
from tui_regress.draw.pages.fit.model_figures import mean_loss_label
from tui_regress.stats.line import Line
from tui_regress.stats.losses import Loss
from tui_regress.views.hand_fit import HandFit, height_without_rounding_noise
from tui_regress.views.loss_levels import MEAN_LOSS_NAMES

_TOTAL_LOSS_NAMES: dict[Loss, str] = {"squared": "SSE", "absolute": "Σ|e|", "Huber": "Σ loss", "perpendicular": "⊥ SSE"}

_SMALLEST_R_SQUARED_IN_FULL = 0.01  # below this, digits of rounding error could show


class LineTexts(NamedTuple):
    """The labels, or the figures of one line."""

    slope: str
    intercept: str
    height_at_mean: str
    total_loss: str
    mean_loss: str
    r_squared: str

    @staticmethod
    def filled_with(text: str) -> "LineTexts":
        return LineTexts._make([text] * len(LineTexts._fields))

    def shown(self, hand: HandFit) -> list[str]:
        heights = [self.intercept, self.height_at_mean] if hand.pivots_at_mean else [self.intercept]
        return [self.slope, *heights, self.total_loss, self.mean_loss, self.r_squared]


def short_labels(hand: HandFit) -> LineTexts:
    loss = hand.surface.loss
    return LineTexts(
        slope="w",
        intercept="b",
        height_at_mean="b mean",
        total_loss=_TOTAL_LOSS_NAMES[loss],
        mean_loss=MEAN_LOSS_NAMES[loss],
        r_squared="R²",
    )


def full_labels(hand: HandFit) -> LineTexts:
    model = hand.model_slice.model
    short = short_labels(hand)
    is_squared = hand.surface.loss == "squared"
    return short._replace(
        slope="slope w",
        intercept="intercept b",
        height_at_mean="b at mean x",
        mean_loss=mean_loss_label(short.mean_loss, short.total_loss, model) if is_squared else short.mean_loss,
        r_squared="within R²" if model.formula.absorbed else "R²",
    )


def best_figures(hand: HandFit, cells: int) -> LineTexts:
    if not hand.state.view.show_best:
        return LineTexts.filled_with("?")
    try:
        best = hand.surface.best
    except Pending:
        return LineTexts.filled_with(symbols.PENDING)
    return figures_of(hand, best, cells) if best else LineTexts.filled_with(UNDEFINED)


def figures_of(hand: HandFit, line: Line, cells: int) -> LineTexts:
    loss = if_ready(lambda: hand.surface.mean_loss(line))
    height = line.at(hand.bowl.best.x)
    height_digits = digits_to_resolve(height, hand.steps.height / 10, DIGITS)
    return LineTexts(
        slope=figure(line.slope, DIGITS, cells),
        intercept=figure(height_without_rounding_noise(line, 0.0), DIGITS, cells),
        height_at_mean=figure(height, height_digits, cells),
        total_loss=symbols.PENDING if loss is None else figure(loss * hand.bowl.total_weight, DIGITS, cells),
        mean_loss=symbols.PENDING if loss is None else figure(loss, DIGITS, cells),
        r_squared=_r_squared_text(hand.bowl.r_squared(line), cells),
    )


def _r_squared_text(r_squared: float, cells: int) -> str:
    if abs(r_squared) < _SMALLEST_R_SQUARED_IN_FULL:
        return f"{r_squared:z.4f}"
    return figure(r_squared, DIGITS, cells)
