"""Simulated models, sound and faulty, and how often each gets a finding.

`python -m tests.regression.finding_rates [TRIALS]` prints the tables in docs/statistics.md.
"""

import sys
from functools import partial

import numpy as np

from tui_regress.base.cache import Cache
from tui_regress.data.table import NumberColumn, Table
from tui_regress.files.source import Dataset, Source
from tui_regress.formula.parse import parse
from tui_regress.regression.findings import findings
from tui_regress.regression.fitting import model_of
from tui_regress.regression.options import ModelOptions
from tui_regress.regression.request import ModelRequest

KINDS = ("outlier", "dominating row", "code", "curvature", "group", "serial", "spread", "collinearity")


def model_from(formula, columns, **options):
    """A column called `date` holds dates."""
    table = Table(
        tuple(
            NumberColumn(name, np.asarray(values, float), "date" if name == "date" else "number")
            for name, values in columns.items()
        )
    )
    request = ModelRequest(Dataset(Source("memory"), table), parse(formula, table))
    return model_of(ModelOptions(**options).applied_to(request))


def kinds_in(model):
    return {kind for finding in findings(model) for kind in KINDS if kind in finding.kind.lower()}


def autoregression(draw, rows, correlation):
    values = draw.normal(size=rows)
    for row in range(1, rows):
        values[row] = correlation * values[row - 1] + values[row] * (1 - correlation**2) ** 0.5
    return values


def extras(draw, rows):
    """Columns that give every check something to test, and have nothing to do with the response."""
    return {
        "date": 16_000 + np.arange(rows),
        "firm": draw.integers(max(rows // 5, 2), size=rows),
        "site": draw.integers(4, size=rows),
    }


def plain(draw, rows, predictors=1):
    x = draw.normal(size=(predictors, rows))
    y = draw.normal(size=predictors) @ x + draw.normal(size=rows)
    return model_from("y ~ .", {"y": y, **{f"x{number}": column for number, column in enumerate(x)}})


def with_extras(draw, rows):
    x = draw.normal(size=rows)
    return model_from("y ~ x", {"y": x + draw.normal(size=rows), "x": x, **extras(draw, rows)})


def few_values(draw, rows):
    x = draw.normal(size=rows)
    visits = draw.permutation(np.arange(rows) % 4 + 1)
    y = x + visits + draw.normal(size=rows)
    return model_from("y ~ x + k", {"y": y, "x": x, "k": visits, **extras(draw, rows)})


def sorted_by_response(draw, rows):
    x = draw.normal(size=rows)
    columns = {"y": x + draw.normal(size=rows), "x": x, "year": 2000 + draw.integers(20, size=rows)}
    columns["site"] = draw.integers(4, size=rows)
    in_order = np.argsort(columns["y"])
    return model_from("y ~ x", {name: values[in_order] for name, values in columns.items()})


def weighted_and_filtered(draw, rows):
    rows *= 2
    x = draw.normal(size=rows)
    weight = np.exp(draw.normal(size=rows))
    is_kept = np.arange(rows) % 2
    y = np.where(is_kept, x + draw.normal(size=rows) / weight**0.5, 50 * x * x)
    columns = {"y": y, "x": x, "w": weight, "kept": is_kept, **extras(draw, rows)}
    return model_from("y ~ x", columns, weights="w", where="kept == 1")


def absorbed_panel(draw, rows):
    firm, year = np.divmod(np.arange(rows), 4)
    effect = 3 * draw.normal(size=rows)[firm]
    x = effect + draw.normal(size=rows)
    y = x + effect + year + draw.normal(size=rows)
    return model_from("y ~ x | firm + year", {"y": y, "x": x, "firm": firm, "year": 2000 + year})


def lagged(draw, rows):
    columns = {"y": autoregression(draw, rows + 1, 0.7), **extras(draw, rows + 1)}
    return model_from("y ~ lag(y)", columns)


def binary(draw, rows):
    x = draw.uniform(size=rows)
    return model_from("y ~ x", {"y": draw.uniform(size=rows) < 0.05 + 0.4 * x, "x": x, **extras(draw, rows)})


def faulty(draw, rows, errors):
    """`errors(draw, x, others)` gives the errors, with the fault in them."""
    x = draw.normal(size=rows)
    others = extras(draw, rows)
    return model_from("y ~ x", {"y": x + errors(draw, x, others), "x": x, **others})


def _one_outlier(draw, x, _):
    errors = draw.normal(size=len(x))
    errors[0] = 7
    return errors


def _heavy_tails(draw, x, _):
    errors = draw.normal(size=len(x))
    errors[draw.choice(len(x), max(len(x) // 50, 1), replace=False)] += 7
    return errors


def _firm_effects(draw, x, others):
    return 0.3**0.5 * draw.normal(size=len(x))[others["firm"]] + 0.7**0.5 * draw.normal(size=len(x))


def coded(draw, rows):
    x = draw.normal(size=rows)
    code = draw.permutation(np.arange(rows) % 4)
    y = x + np.array([0, 1.5, 0, 1])[code] + draw.normal(size=rows)
    return model_from("y ~ x + k", {"y": y, "x": x, "k": code + 1, **extras(draw, rows)})


def curved_trend(draw, rows):
    x = np.linspace(-1, 1, rows)
    columns = {"y": np.exp(2 * x) + draw.normal(size=rows) / 2, "x": x, **extras(draw, rows)}
    return model_from("y ~ x", columns | {"site": np.arange(rows) * 5 // rows})


SOUND = {
    "One predictor": plain,
    "Three predictors": partial(plain, predictors=3),
    "Dated, with two unrelated groupings": with_extras,
    "The same, and a quantity with four values": few_values,
    "Sorted by the response": sorted_by_response,
    "Weighted and filtered": weighted_and_filtered,
    "A panel with two absorbed effects": absorbed_panel,
    "A series on its own lag": lagged,
    "A 0/1 response": binary,
}
FAULTY = {
    "One row 7 sd out": ("outlier", partial(faulty, errors=_one_outlier)),
    "2% of rows 7 sd out": ("outlier", partial(faulty, errors=_heavy_tails)),
    "Four codes, with means 0, 1.5, 0 and 1": ("code", coded),
    "A square, 0.5 x²": ("curvature", partial(faulty, errors=lambda draw, x, _: x * x / 2 + draw.normal(size=len(x)))),
    "A curved trend, in dated batches": ("curvature", curved_trend),
    "Groups of five, correlation 0.3": ("group", partial(faulty, errors=_firm_effects)),
    "Serial correlation 0.5": ("serial", partial(faulty, errors=lambda draw, x, _: autoregression(draw, len(x), 0.5))),
    "Spread exp(x/2)": ("spread", partial(faulty, errors=lambda draw, x, _: draw.normal(size=len(x)) * np.exp(x / 2))),
}


def found_in_trials(simulate, rows, trials, seed=0):
    """For each trial, the kinds of finding."""
    draw = np.random.default_rng(seed)
    with Cache().in_use():
        return [kinds_in(simulate(draw, rows)) for _ in range(trials)]


def share(found, condition):
    return sum(1 for kinds in found if condition(kinds)) / len(found)


def main(trials):
    def trials_for(rows):
        return max(min(trials, trials * 1000 // rows), 20)

    for name, simulate in SOUND.items():
        runs = [found_in_trials(simulate, rows, trials_for(rows), seed=1) for rows in (8, 20, 50, 200, 2000, 10**6)]
        print(f"| {name} |", *(f"{share(found, bool):.0%} |" for found in runs), flush=True)
    for name, (kind, simulate) in FAULTY.items():
        runs = [found_in_trials(simulate, rows, trials_for(rows) // 2, seed=1) for rows in (20, 50, 200, 2000)]
        power = [share(found, lambda kinds, kind=kind: kind in kinds) for found in runs]
        worst = max(share(found, lambda kinds, kind=kind: kinds - {kind}) for found in runs)
        print(f"| {name} |", *(f"{each:.0%} |" for each in power), f"{worst:.0%} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 500)
