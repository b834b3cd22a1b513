"""The names of the design's columns."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

from tui_regress.formula.coding import CodedTerm

INTERCEPT_NAME = "(Intercept)"


def combinations(choices: Sequence[Sequence[str]], separator: str) -> list[str]:
    """One of each list of choices, joined, in every way. As in R, the first list changes fastest."""
    return [separator.join(reversed(chosen)) for chosen in product(*reversed(choices))]


def column_names(terms: Sequence[CodedTerm], intercept: bool) -> tuple[str, ...]:
    """R's names. Where two would be alike, a level goes in square brackets, and failing that a number follows."""
    names = _names(terms, intercept, suffix_form="{}")
    counts = Counter(names)
    if len(counts) == len(names):
        return tuple(names)
    distinct: dict[str, None] = {}
    for name, bracketed in zip(names, _names(terms, intercept, suffix_form="[{}]"), strict=True):
        preferred = bracketed if counts[name] > 1 else name
        chosen = preferred
        number = 1
        while chosen in distinct:
            number += 1
            chosen = f"{preferred} ({number})"
        distinct[chosen] = None
    return tuple(distinct)


def _names(terms: Sequence[CodedTerm], intercept: bool, suffix_form: str) -> list[str]:
    names = [INTERCEPT_NAME] if intercept else []
    for term in terms:
        choices = []
        for coding in term:
            label = coding.variable.label
            choices.append([label + suffix_form.format(suffix) if suffix else label for suffix in coding.suffixes])
        names += combinations(choices, ":")
    return names
