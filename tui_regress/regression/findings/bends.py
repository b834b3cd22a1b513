"""The search for predictors whose effect is not the straight line that the model gives them."""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, distinct
from tui_regress.formula.functions.splines import natural_spline_basis
from tui_regress.regression.findings.column_names import is_named_as_code
from tui_regress.regression.findings.group_columns import GroupColumn
from tui_regress.regression.findings.sample import Sample, has_two_values
from tui_regress.stats.absorb.groups import Groups, groups_of, is_nested
from tui_regress.stats.checks.trial_fit import Gain, TrialFit, indicators, standardised

FEWEST_DF = 3
SPLINE_DF = 3

_ALPHA = 0.012
_ALPHA_FOR_NAMED_CODES = 0.02
_ALPHA_WITHOUT_ONE_ROW = 0.05
_SMALLEST_SHARE = 0.01
_MOST_BENDS = 3
_MOST_PREDICTORS = 12
_ROWS_SCREENED = 2000
_FITTED_HANDICAP = 0.8  # on a near tie, naming a predictor is the more useful
_FEWEST_DF_FOR_SPLINE = 12
_DF_PER_FLEXIBLE_COLUMN = 15
_MOST_FLEXIBLE_COLUMNS = 10
_CUBIC = 3
_FEWEST_LEVELS = 3
_MOST_LEVELS = 30
_FEWEST_ROWS_PER_LEVEL = 3
_MANY_GROUPS = 10
_GROUPS_PER_LEVEL = 3  # with fewer, a level's mean is mostly that of one group


class Predictor(Struct, frozen=True, eq=False, kw_only=True):
    name: str | None  # None for the fitted values, which stand for every term at once
    column: int | None = None  # of the design
    values: Floats
    levels: Groups | None = None  # if it has a few whole values, and so may hold codes

    @property
    def square(self) -> Floats:
        return standardised(self.values)[:, None] ** 2

    def spline(self, df: int) -> Floats:
        """As `ns(x, df)`, with fewer columns if some knots coincide."""
        x = standardised(self.values)
        ordered = np.sort(x)
        ends = ordered[[0, -1]]
        knots = distinct(np.interp(np.arange(1, df) / df * (len(x) - 1), np.arange(len(x)), ordered))
        knots = knots[(knots > ends[0]) & (knots < ends[1])]
        return natural_spline_basis(x, knots, ends, _CUBIC, intercept=False).T


class Bend(Struct, frozen=True):
    predictor: Predictor
    directions: Floats  # that were tested
    gain: Gain
    test_count: int  # for Bonferroni's correction

    def p_value(self, inflation: float = 1.0) -> float:
        return min(1.0, self.test_count * self.gain.p_value(inflation))

    @property
    def is_in_named_codes(self) -> bool:
        predictor = self.predictor
        return predictor.levels is not None and predictor.name is not None and is_named_as_code(predictor.name)

    def stands_out(self, inflation: float = 1.0) -> bool:
        """A name such as `diet` is evidence too, so less is asked of the residuals."""
        if self.gain.share < _SMALLEST_SHARE:
            return False
        if self.is_in_named_codes:
            return self.gain.p_value() < _ALPHA_FOR_NAMED_CODES
        return self.p_value(inflation) < _ALPHA


class BendSearch:
    def __init__(self, sample: Sample, group_columns: list[GroupColumn]) -> None:
        names = _bendable_columns(sample)
        tried = [_predictor(sample, column, names[column], group_columns) for column in _likeliest(sample, names)]
        self.predictors = [each for each in tried if not has_two_values(each.values)]
        self._untried_count = len(names) - len(tried)
        fit = sample.model.fit
        # With one straight predictor, it is the fitted values. Absorbed effects would leak errors into them.
        is_one_line = bool(names) and fit.rank <= 2
        if not is_one_line and not sample.model.absorbed and fit.explained_norm and sample.has_intercept:
            self.predictors.append(Predictor(name=None, values=sample.fitted))

    def run(self, fit: TrialFit) -> list[Bend]:
        """The strongest first. Each is looked for with those before it allowed for."""
        bends: list[Bend] = []
        predictors = self.predictors
        while predictors and len(bends) < _MOST_BENDS and fit.df >= FEWEST_DF:
            bend = self._strongest(fit, predictors)
            if bend is None:
                break
            bends.append(bend)
            fit = straightened(fit, [bend])
            predictors = [each for each in predictors if each is not bend.predictor]
        return bends

    def _strongest(self, fit: TrialFit, predictors: list[Predictor]) -> Bend | None:
        shapes = [(predictor, columns) for predictor in predictors for columns in _shapes_tested(predictor, fit.df)]
        all_directions = fit.new_directions_of_each([columns for _, columns in shapes])
        pairs = zip(shapes, all_directions, strict=True)
        trials = [(predictor, directions) for (predictor, _), directions in pairs if directions.shape[1]]
        count = len(trials) + self._untried_count
        bends = [Bend(predictor, directions, fit.gain(directions), count) for predictor, directions in trials]
        standing_out = sorted((bend for bend in bends if bend.stands_out()), key=_strength, reverse=True)
        return next((bend for bend in standing_out if _outlasts_one_row(fit, bend)), None)


def straightened(fit: TrialFit, bends: list[Bend]) -> TrialFit:
    """With each bent predictor free to take almost any shape, so that the other checks do not see the bend."""
    for bend in bends:
        predictor = bend.predictor
        if predictor.levels:
            fit = fit.with_columns(indicators(predictor.levels))
            continue
        columns = [predictor.square]
        if fit.df >= _FEWEST_DF_FOR_SPLINE:
            df = min(max(fit.df // _DF_PER_FLEXIBLE_COLUMN, SPLINE_DF), _MOST_FLEXIBLE_COLUMNS)
            columns.append(predictor.spline(df))
            if predictor.values.min() > 0:
                columns.append(standardised(np.log(predictor.values))[:, None])
        fit = fit.with_columns(np.hstack(columns))
    return fit


def _shapes_tested(predictor: Predictor, df: int) -> list[Floats]:
    shapes = [predictor.square]
    if predictor.levels:
        if predictor.levels.count > _FEWEST_LEVELS:  # with three, the square passes through all
            shapes.append(indicators(predictor.levels))
    elif predictor.name is not None and df >= _FEWEST_DF_FOR_SPLINE:
        shapes.append(predictor.spline(SPLINE_DF))
    return shapes


def _strength(bend: Bend) -> float:
    """The share of the squared error that it removes, less what as many columns of noise would."""
    gain = bend.gain
    share = 1 - (1 - gain.share) * (1 + 2 * gain.df_used / max(gain.df_left, 1))
    return share * _FITTED_HANDICAP if bend.predictor.name is None else share


def _outlasts_one_row(fit: TrialFit, bend: Bend) -> bool:
    """Otherwise the bend is only a way to reach one outlier."""
    removed = bend.directions @ (fit.residuals @ bend.directions)
    one_row = np.zeros((len(fit), 1))
    one_row[np.argmax(removed * fit.residuals)] = 1.0
    without_row = fit.with_columns(one_row)
    directions = without_row.new_directions(bend.directions / fit.root_weight[:, None])
    return without_row.gain(directions).p_value() < _ALPHA_WITHOUT_ONE_ROW


def _bendable_columns(sample: Sample) -> dict[int, str]:
    """The design columns that are a predictor as it stands, of which the model has no function."""
    model = sample.model
    if not sample.has_intercept:
        return {}
    in_functions = {name for each in model.formula.evaluated if not each.is_bare for name in each.columns}
    kept = set(model.fit.kept.tolist())
    plain = model.spec.plain_columns
    return {column: name for column, name in plain.items() if column in kept and name not in in_functions}


def _likeliest(sample: Sample, names: dict[int, str]) -> list[int]:
    """Of many design columns, those whose squares go most with the residuals."""
    if len(names) <= _MOST_PREDICTORS:
        return list(names)
    step = max(1, len(sample.rows) // _ROWS_SCREENED)
    columns = list(names)
    squares = sample.model.spec.design(sample.model.rows.values(sample.rows[::step]))[:, columns]
    squares -= squares.mean(axis=0)
    squares /= np.abs(squares).max(axis=0)
    squares *= squares
    squares -= squares.mean(axis=0)
    scores = np.nan_to_num(np.abs(sample.fit.residuals[::step] @ squares) / np.linalg.norm(squares, axis=0), posinf=0)
    return [columns[place] for place in np.argsort(-scores)[:_MOST_PREDICTORS]]


def _predictor(sample: Sample, column: int, name: str, group_columns: list[GroupColumn]) -> Predictor:
    values = sample.values(name)
    levels = None
    if (values == np.rint(values)).all():
        levels = groups_of(values)
        most = min(_MOST_LEVELS, len(values) // _FEWEST_ROWS_PER_LEVEL)
        if not _FEWEST_LEVELS <= levels.count <= most or _describes_groups(name, levels, group_columns):
            levels = None
    return Predictor(name=name, column=column, values=values, levels=levels)


def _describes_groups(name: str, levels: Groups, group_columns: list[GroupColumn]) -> bool:
    """As a firm's size does. Its levels then differ because the firms do."""
    if is_named_as_code(name):
        return False
    return any(
        other.name != name
        and _MANY_GROUPS <= other.levels.count < _GROUPS_PER_LEVEL * levels.count
        and is_nested(other.levels, levels)
        for other in group_columns
    )
