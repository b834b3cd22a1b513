"""What the Data page says of the highlighted column."""

import math

from tui_regress.base.numbers import UNDEFINED, brief, date_text
from tui_regress.base.text import counted
from tui_regress.data.table import Column
from tui_regress.formula.limits import MAX_LEVELS
from tui_regress.formula.terms import quoted
from tui_regress.regression.columns.gains import Gain, Gains, Obstacle
from tui_regress.regression.columns.profile import Profile
from tui_regress.regression.columns.relations import Trend
from tui_regress.views.column_list import PREDICTOR, Parts

SEPARATOR = " · "

_SMALLEST_SHOWN_GAIN = 0.0005
_WHY_NO_GAIN = {
    Obstacle.LABEL: "It names the rows, so it is no candidate.",
    Obstacle.IDENTIFIER: "It looks like an identifier, so it is no candidate; t can absorb it or cluster by it.",
    Obstacle.EMPTY: "It has no value in the model's rows.",
    Obstacle.CONSTANT: "It has one value in all the model's rows, so it can explain nothing.",
    Obstacle.REDUNDANT: "The rest of the model determines it, so it adds nothing.",
    Obstacle.TOO_MANY_LEVELS: "It has too many levels to try here; t can absorb it or cluster by it.",
    Obstacle.TOO_FEW_ROWS: "Its gain is undefined: the rows are too few, or the response does not vary.",
}


def title_of(name: str, parts: Parts) -> str:
    """Such as "x · predictor: x + I(x^2) · filter: x > 0"."""
    words = [name]
    for part, labels in parts.items():
        is_plain = labels in ([name], [quoted(name)])
        words.append(part if is_plain else f"{part}: {' + '.join(labels)}")
    return SEPARATOR.join(words)


def contents_in_words(column: Column, profile: Profile, is_weighted: bool) -> str:
    missing = f"{profile.missing:,} missing" if profile.missing else "none missing"
    if not profile.distinct:
        return f"No values{SEPARATOR}{missing}"
    at_least = "≥ " if profile.is_sampled else ""
    if column.kind == "text":
        return SEPARATOR.join([at_least + counted(profile.distinct, "level"), missing, commonest_levels(profile)])
    spelled = date_text if column.kind == "date" else brief
    weighted = "weighted " if is_weighted else ""
    unit = " days" if column.kind == "date" else ""
    mean = profile.mean
    if column.kind == "date" and profile.high - profile.low > 2:
        mean = round(mean)
    words = [
        f"{spelled(profile.low)} to {spelled(profile.high)}",
        f"{weighted}mean {spelled(mean)}",
        f"sd {brief(profile.sd)}{unit}",
        f"{at_least}{profile.distinct:,} distinct",
        missing,
    ]
    return SEPARATOR.join(words)


def commonest_levels(profile: Profile) -> str:
    """With their shares, unless those round to nothing."""
    words = []
    for level in profile.commonest:
        percent = round(100 * level.share)
        words.append(f"{level.name} {percent}%" if percent else level.name)
    return ", ".join(words)


def gain_in_words(column: Column, gain: Gain, gains: Gains, parts: Parts) -> str:
    if column.fault:
        offer = " Space offers other ways to read it." if column.fault.remedies else ""
        return f"Misread.{offer} {column.fault}"
    if gain.obstacle:
        return _WHY_NO_GAIN[gain.obstacle]
    is_negligible = gain.value < _SMALLEST_SHOWN_GAIN
    if PREDICTOR in parts:
        return "Dropping it loses no adjusted R²." if is_negligible else f"Dropping it loses {_amount(gain, '')}."

    has_many_levels = column.kind == "text" and column.level_count > MAX_LEVELS
    action = "Absorbing it (t)" if has_many_levels else "Adding it"
    amount = "no adjusted R²" if is_negligible else _amount(gain, "about " if gains.sample_size else "")
    sentence = f"{action} gains {amount}"
    if gain.rows_lost:
        kept = counted(gains.row_count - gain.rows_lost, "row")
        sentence += f" on the {kept} where it is known, and costs {counted(gain.rows_lost, 'row')}"
    if gains.sample_size:
        sentence += f" (from an even sample of {gains.sample_size:,} rows)"
    return f"{sentence}."


def _amount(gain: Gain, qualifier: str) -> str:
    return f"{qualifier}{gain.value:.3f} in adjusted R²"


def trend_in_words(name: str, trend: Trend, is_predictor: bool) -> str:
    """Residuals never go with a predictor in a straight line, so for one of those only a curve is news."""
    equals = "≈" if trend.is_sampled else "="
    if not math.isfinite(trend.strength):
        return f"r = {UNDEFINED}: one of the two does not vary"
    if trend.levels is not None:
        return f"the levels' means explain {trend.strength**2:.0%} of this spread"
    curve = ""
    if trend.curve == "log":
        curve = f"curved: log({quoted(name)}) fits better"
    elif trend.curve == "square":
        curve = "curved: a square fits better"
    if is_predictor:
        return curve or "in the model: look for a pattern left"
    strength = f"r {equals} {round(trend.strength, 2) + 0.0:.2f}"
    return f"{strength}; {curve}" if curve else strength
