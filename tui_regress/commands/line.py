"""Commands that move your line."""

import math
import re
from dataclasses import replace
from typing import get_args

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief, digits_to_resolve
from tui_regress.model import layout, resample
from tui_regress.model.dialogs import Prompt
from tui_regress.model.hand_fit import HandFit, hand_fit
from tui_regress.model.slice import slice_of
from tui_regress.model.state import State
from tui_regress.stats.line import Line
from tui_regress.stats.losses import Loss

Direction = tuple[int, int]  # right, up

_LONGEST_TRAIL = 200
_MOST_DRAWS = 200
_RUNAWAY = 1e4  # spreads of y, past which a diverging descent stops
_LOSS_NOTES = {
    "squared": "Squared loss: least squares.",
    "absolute": "Absolute loss: a far point pulls no harder than a near one.",
    "Huber": "Huber loss: squared near the line, absolute far from it.",
    "perpendicular": "Perpendicular loss: its line depends on the units of x and y.",
}


def _hand(state: State) -> HandFit:
    if hand := hand_fit(state):
        return hand
    raise InputError(slice_of(state).why_no_line)


def _placed(hand: HandFit, slope: float, height: float) -> State:
    line = Line(slope, hand.pivot, height)
    if not max(abs(slope), abs(line.at(hand.bowl.best.x)), abs(height)) < 1e300:
        raise InputError("That line is too steep or too far to draw.")
    return hand.state.with_doc(line=line, trail=())


def _stepped(value: float, step: float, count: int) -> float:
    """Rounded so that steps do not pile up binary error, and 0 comes out as 0."""
    return round(value + count * step, 9 - math.floor(math.log10(step))) if count else value


def nudge(state: State, direction: Direction) -> State:
    hand = _hand(state)
    return _placed(hand, *map(_stepped, hand.spot(hand.yours), hand.steps, direction))


def walk(state: State, direction: Direction) -> State:
    """By one cell of the map, or less when the steps are finer."""
    hand, pane = _hand(state), layout.panes(state)["map"]
    canvas, size = hand.canvas(pane), 10 ** (state.view.step / 3)
    cell = canvas.window.x.length / canvas.columns, canvas.window.y.length / canvas.rows
    return _placed(hand, *(v + d * c * size for v, d, c in zip(hand.spot(hand.yours), direction, cell, strict=True)))


def slide(state: State, direction: Direction) -> State:
    along, up = direction
    if up:
        return state.with_view(adjuster="w" if up > 0 else "b")
    return nudge(state, (along, 0) if state.view.adjuster == "w" else (0, along))


def resize_steps(state: State, notches: int) -> State:
    state = state.with_view(step=min(max(state.view.step + notches, -18), 6))
    by_slope, by_height = _hand(state).steps
    return state.saying(f"Steps: w by {brief(by_slope)}, b by {brief(by_height)}.")


def typed_numbers(text: str, names: tuple[str, str], current: tuple[float, float]) -> tuple[float, float]:
    """Two numbers in order, or any of them by name: `0.8 1`, `b=1`."""
    values, unnamed = dict(zip(names, current, strict=True)), iter(names)
    for part in re.split(r"[,;]?\s+|;|,(?=\S*[.=])", re.sub(r"\s*=\s*", "=", text.strip()).replace("−", "-")):
        name, _, number = part.rpartition("=")
        name = name or next(unnamed, "")
        try:
            value = float(number)
        except ValueError:
            value = math.nan
        if name not in values or not math.isfinite(value):
            raise InputError(f"Type two numbers, such as 0.8 1.5, or one by name, such as {names[1]}=1.5")
        values[name] = value
    return values[names[0]], values[names[1]]


def type_line(state: State) -> State:
    hand = _hand(state)
    spot = hand.spot(hand.yours)

    def submit(state: State, text: str) -> State:
        is_lone_b = state.view.adjuster == "b" and len(text.split()) == 1 and "=" not in text and "," not in text
        return _placed(_hand(state), *typed_numbers("b=" * is_lone_b + text, ("w", "b"), spot))

    text = " ".join(brief(v, digits_to_resolve(v, step / 1000)) for v, step in zip(spot, hand.steps, strict=True))
    about = f"The slope w, then the {'height b at the mean of x' if hand.at_mean else 'intercept b'}; or one: b=1.5"
    return replace(state, dialog=Prompt("Your line", about, submit, text, len(text), untouched=True))


def switch_pivot(state: State) -> State:
    at_mean = not _hand(state).at_mean
    said = "The line pivots at the mean of x: b is its height there." if at_mean else "The line pivots at x = 0."
    return state.with_view(pivot_at_mean=at_mean, map_window=None).with_doc(trail=()).saying(said)


def snap(state: State) -> State:
    hand = _hand(state)
    if best := hand.surface.best:
        name = "least-squares" if state.doc.loss == "squared" else f"best {state.doc.loss}-loss"
        return state.with_doc(line=best, trail=()).saying(f"Your line is the {name} line.")
    through_means = replace(hand.bowl.best, slope=hand.yours.slope)
    return state.with_doc(line=through_means, trail=()).saying(hand.surface.why_no_best)


def descend(state: State) -> State:
    hand = _hand(state)
    before, rate, x_size = hand.yours, hand.learning_rate, hand.sizes[0]
    (slope, height), (by_slope, by_height) = hand.spot(before), hand.surface.downhill(before, hand.pivot)
    after = Line(slope + 2 * rate * by_slope / x_size / x_size, hand.pivot, height + 2 * rate * by_height)
    distances = [hand.bowl.rms_of(line) for line in (before, after)]
    if not distances[1] < max(_RUNAWAY * hand.sizes[1], distances[0]):
        return state.saying("Diverged: each step overshoots more. ( lowers the rate; u or f comes back.")
    trail = (*state.doc.trail, before)[-_LONGEST_TRAIL:]
    growing = distances[1] > distances[0] * 1.01 and state.doc.loss == "squared"
    said = (
        "Diverging: the step overshot. ( lowers the rate."
        if growing
        else f"Gradient step: rate {brief(rate, 2)}, with x scaled by its sd."
    )
    return state.with_doc(line=after, trail=trail).saying(said)


def change_rate(state: State, notches: int) -> State:
    state = state.with_view(rate=min(max(state.view.rate + notches, -20), 20))
    return state.saying(f"Learning rate {brief(_hand(state).learning_rate, 2)}; g takes a step.")


def next_loss(state: State) -> State:
    names = get_args(Loss)
    loss = names[(names.index(state.doc.loss) + 1) % len(names)]
    return state.with_doc(loss=loss, line=_hand(state).yours, trail=(), draws=()).saying(_LOSS_NOTES[loss])


def draw_sample(state: State) -> State:
    hand, doc = _hand(state), state.doc
    if doc.loss != "squared":
        raise InputError("Other samples are fitted by least squares: L comes back to squared loss.")
    if len(doc.draws) >= _MOST_DRAWS:
        raise InputError(f"{_MOST_DRAWS} samples are drawn; R clears them.")
    line = resample.next_line(doc, hand.surface.view)
    if line is None:
        raise InputError("These rows give no slope, so neither does another sample of them.")
    source = "the true model" if resample.true_model(doc) else "these rows, by bootstrap"
    state = state.with_doc(draws=(*doc.draws, line))
    said = f"Sample {len(doc.draws) + 1} from {source}: w = {brief(line.slope)}."
    return (state if doc.draws else state.with_view(map_window=None)).saying(said)
