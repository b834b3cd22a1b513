"""Computes checked expressions on rows, and has their functions learn from rows."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.progress import spans
from tui_regress.base.records import replace
from tui_regress.formula.columns import Values, row_count, rows_of
from tui_regress.formula.learned import Knowledge, Learned, Setting
from tui_regress.formula.tree import Kind, Operation, Tree


def fixed_values(values: Floats) -> Floats:
    """The computation of anything that is the same in every row."""
    return values


def constant(kind: Kind, values: Floats | float) -> Operation:
    array = np.asarray(values, dtype=np.float64)
    return Operation(kind, compute=fixed_values, settings={"values": array}, size=array.size)


def settings_of(tree: Tree, knowledge: Knowledge) -> Mapping[str, Setting]:
    if tree.operation.learn:
        return {**tree.operation.settings, **knowledge[tree.text].settings}
    return tree.operation.settings


def compute(tree: Tree, values: Values, knowledge: Knowledge) -> Floats:
    """The result may be infinite, and may be one of the arrays in `values`."""
    with np.errstate(all="ignore"):
        return np.asarray(_compute(tree, values, knowledge))


def _compute(tree: Tree, values: Values, knowledge: Knowledge) -> Floats:
    operation = tree.operation
    if operation.column is not None:
        return values[operation.column]
    inputs = [_compute(operand, values, knowledge) for operand in operation.inputs]
    if operation.compute is None:
        return inputs[0]
    return operation.compute(*inputs, **settings_of(tree, knowledge))


def constant_values(tree: Tree) -> list[float]:
    """The values of a tree that is constant."""
    return [float(value) for value in np.ravel(compute(tree, {}, {}))]


def evaluate(tree: Tree, values: Values, knowledge: Knowledge) -> Floats:
    """One value for each row, and NaN where a computed value is not finite. Of a curve, its argument."""
    if tree.kind == "curve":
        tree = tree.operation.inputs[0]
    if tree.operation.column is not None:
        return values[tree.operation.column]
    result = compute(tree, values, knowledge)
    infinite = np.isinf(result)
    return np.where(infinite, np.nan, result) if infinite.any() else result


def learn(trees: Iterable[Tree], values: Values, rows: Mask | None) -> Knowledge:
    """Each function learns from those of the rows in which its own argument is finite."""
    knowledge: dict[str, Learned] = {}
    for tree in trees:
        for text, learner in tree.learners.items():
            if text not in knowledge:
                knowledge[text] = _learn_one(learner.operation, values, rows, knowledge)
    return knowledge


def _learn_one(operation: Operation, values: Values, rows: Mask | None, knowledge: Knowledge) -> Learned:
    samples = []
    troubles_r = False
    for source in operation.learns_from:
        sample = np.ravel(compute(source, values, knowledge))
        if source.varies_by_row:
            sample = sample if rows is None else sample[rows]
            finite = np.isfinite(sample)
            if not finite.all():
                troubles_r = bool(np.isinf(sample).any()) or not operation.r_skips_missing
                sample = sample[finite]
        samples.append(sample)
    assert operation.learn is not None
    with np.errstate(all="ignore"):
        learned = operation.learn(*samples)
    return replace(learned, r_learns_alike=False) if troubles_r else learned


def tally(tree: Tree, values: Values, knowledge: Knowledge, rows: Mask | None, most: int) -> Counter[float]:
    """How many of the rows hold each finite value. Stops early on finding more than `most` values."""
    counts: Counter[float] = Counter()
    for span in spans(row_count(values)):
        piece = evaluate(tree, rows_of(values, span), knowledge)
        wanted = np.isfinite(piece)
        if rows is not None:
            wanted &= rows[span]
        found, times = np.unique(piece[wanted], return_counts=True)
        counts.update(dict(zip(found[: most + 1].tolist(), times[: most + 1].tolist(), strict=True)))
        if len(counts) > most:
            break
    return counts
