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
_OBSTACLES_IN_ROWS = (Obstacle.EMPTY, Obstacle.CONSTANT, Obstacle.REDUNDANT, Obstacle.TOO_FEW_ROWS)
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


def contents_in_words(column: Column, profile: Profile, is_weighted: bool) -> list[str]:
    missing = f"{profile.missing:,} missing"
    if not profile.distinct:
        return ["No values", missing]
    at_least = "≥ " if profile.is_sampled else ""
    if column.kind == "text":
        return [at_least + counted(profile.distinct, "level"), missing, *commonest_levels(profile)]
    spelled = date_text if column.kind == "date" else brief
    weighted = "weighted " if is_weighted else ""
    unit = " days" if column.kind == "date" else ""
    mean = profile.mean
    if column.kind == "date" and profile.high - profile.low > 2:
        mean = round(mean)
    return [
        f"{spelled(profile.low)} to {spelled(profile.high)}",
        f"{weighted}mean {spelled(mean)}",
        f"sd {brief(profile.sd)}{unit}",
        f"{at_least}{profile.distinct:,} distinct",
        missing,
    ]


def commonest_levels(profile: Profile) -> list[str]:
    """With their shares, unless those round to nothing."""
    words = []
    for level in profile.commonest:
        percent = round(100 * level.share)
        words.append(f"{level.name} {percent}%" if percent else level.name)
    return words


def gain_in_words(column: Column, gain: Gain, gains: Gains, parts: Parts) -> str:
    if column.fault:
        offer = " (Space offers other ways to read it)" if column.fault.remedies else ""
        return f"Misread{offer}: {column.fault}"
    sample = f" Judged on {gains.sample_size:,} sampled rows." if gains.sample_size else ""
    if gain.obstacle:
        depends_on_sample = gain.obstacle in _OBSTACLES_IN_ROWS and PREDICTOR not in parts
        return _WHY_NO_GAIN[gain.obstacle] + (sample if depends_on_sample else "")
    amount = "no adjusted R²" if gain.value < _SMALLEST_SHOWN_GAIN else f"{gain.value:.3f} in adjusted R²"
    if PREDICTOR in parts:
        return f"Dropping it loses {amount}."
    has_many_levels = column.kind == "text" and column.level_count > MAX_LEVELS
    action = "Absorbing it" if has_many_levels else "Adding it"
    if not gain.rows_lost:
        return f"{action} gains {amount}.{sample}"
    kept = gains.row_count - gain.rows_lost
    return f"{action} costs {counted(gain.rows_lost, 'row')}, and gains {amount} on the other {kept:,}.{sample}"


def trend_in_words(name: str, trend: Trend, is_predictor: bool) -> str:
    """Residuals never go with a predictor in a straight line, so for one of those only a curve is news."""
    equals = "≈" if trend.is_sampled else "="
    if not math.isfinite(trend.strength):
        return f"r = {UNDEFINED}: one of the two does not vary"
    if trend.levels is not None:
        return f"the levels explain {trend.strength**2:.0%} of the variance"
    curve = ""
    if trend.curve == "log":
        curve = f"curved: log({quoted(name)}) fits better"
    elif trend.curve == "square":
        curve = "curved: a square fits better"
    if is_predictor:
        return curve or "in the model: look for a pattern left"
    strength = f"r {equals} {trend.strength:z.2f}"
    return f"{strength}; {curve}" if curve else strength
