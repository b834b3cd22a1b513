"""Models of one table that leave out different rows, and the same models fitted on the rows that they share."""

from collections.abc import Sequence

import numpy as np

from tui_regress.base.arrays import Mask
from tui_regress.regression.fitting import fit_without_rows
from tui_regress.regression.model import Model


def shared_row_count(models: Sequence[Model]) -> int:
    return int(np.count_nonzero(_in_every_fit(models)))


def use_same_rows(models: Sequence[Model]) -> bool:
    count = shared_row_count(models)
    return all(model.fit.n == count for model in models)


def on_shared_rows(models: Sequence[Model]) -> list[Model]:
    """Repeated until they agree, since losing rows can leave another alone in its absorbed group."""
    while not use_same_rows(models):
        shared = _in_every_fit(models)
        models = [_only(model, shared) for model in models]
    return list(models)


def _only(model: Model, shared: Mask) -> Model:
    surplus = np.flatnonzero(~shared if model.used is None else model.used & ~shared)
    return fit_without_rows(model, surplus) if len(surplus) else model


def _in_every_fit(models: Sequence[Model]) -> Mask:
    shared = np.ones(models[0].row_count, bool)
    for model in models:
        if model.used is not None:
            shared &= model.used
    return shared
