"""Exact quartiles of values that come a batch at a time, keeping only those that lie near one.

A sample gives each quartile a bracket that is almost sure to hold it. Values outside a bracket are only counted.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints

_SHARES = (0.25, 0.5, 0.75)
_HALF_WIDTH = 2.5  # over the root of the sample's size; at least five standard errors of a share


class Bracket(NamedTuple):
    low: float = -math.inf
    high: float = math.inf


WIDEST_BRACKETS = (Bracket(),) * len(_SHARES)


class _Near(NamedTuple):
    """Some values beside a bracket. Those at its ends are counted too, since ties can be many."""

    counts: Ints  # of those under the low end, not over it, under the high end, and not over that
    inside: Floats


class Tally(Struct, frozen=True):
    """Of one batch."""

    lowest: float
    highest: float
    near: tuple[_Near, ...]  # for each bracket


def brackets_from(sample: Floats) -> tuple[Bracket, ...]:
    ordered = np.concatenate([[-math.inf], np.sort(sample), [math.inf]])
    margin = _HALF_WIDTH * math.sqrt(len(sample)) + 1
    ends = np.array(_SHARES)[:, None] * len(ordered) + [-margin, margin]
    return tuple(Bracket(low, high) for low, high in ordered.take(ends.astype(int), mode="clip").tolist())


def tally(values: Floats, brackets: Sequence[Bracket]) -> Tally:
    near = []
    for low, high in brackets:
        sides = (values < low, values <= low, values < high, values <= high)
        inside = np.compress(sides[2] > sides[1], values)
        near.append(_Near(np.array([np.count_nonzero(side) for side in sides]), inside))
    return Tally(float(values.min(initial=math.inf)), float(values.max(initial=-math.inf)), tuple(near))


def quartiles(tallies: Sequence[Tally], brackets: Sequence[Bracket], count: int) -> Floats:
    """The lowest of `count` values, their quartiles as in R, and the highest. NaN where a bracket has missed."""
    if not count:
        return np.full(len(_SHARES) + 2, np.nan)
    found = []
    for number, (share, bracket) in enumerate(zip(_SHARES, brackets, strict=True)):
        counts, insides = zip(*(each.near[number] for each in tallies), strict=True)
        near = _Near(np.sum(counts, axis=0), np.sort(np.concatenate(insides)))
        place = (count - 1) * share
        below = _value_at(math.floor(place), bracket, near)
        above = _value_at(math.ceil(place), bracket, near)
        found.append(below + (above - below) * (place % 1))
    return np.array([min(each.lowest for each in tallies), *found, max(each.highest for each in tallies)])


def _value_at(place: int, bracket: Bracket, near: _Near) -> float:
    under_low, to_low, under_high, to_high = near.counts.tolist()
    if not under_low <= place < to_high:
        return math.nan
    if place < to_low:
        return bracket.low
    return float(near.inside[place - to_low]) if place < under_high else bracket.high
