"""Which columns add nothing to those before them, to within the rounding of the data."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.stats.centring import Centring
from tui_regress.stats.reduction import Reduction
from tui_regress.stats.triangle import norms, triangle_of

EPSILON = float(np.finfo(float).eps)
R_TOLERANCE = 1e-7  # R's lm drops a column when less than this share of it is new

_FACTORISATION_ERROR = 100 * EPSILON
_LARGEST_EXACT_WHOLE_NUMBER = 2**53
_ROWS_INSPECTED = 32
_FEWEST_ROUNDED_DIGITS = 8  # a value written with fewer is taken to be a measurement, not a rounded result


class Precision(Struct, frozen=True):
    """What is known of the errors in the columns, beyond those of a float."""

    # The design columns that are a file's own, with the relative rounding of the type that they were stored in.
    stored: Mapping[int, float]
    computed: Floats | None = None  # the norm of the error in each design column and the response, from absorbing


class IndependentColumns(Struct, frozen=True):
    columns: Ints
    triangle: Floats  # of those columns and the response
    inverse: Floats  # of the triangle of those columns alone


def rounding_noise(reduction: Reduction, centring: Centring, precision: Precision) -> Floats:
    """The norm of the error in each column, from being held in binary and from being factorised."""
    given_norms = norms(centring.unshifted(reduction.triangle))
    storage_noise = np.where(_are_whole_numbers(centring.sample), 0.0, 2 * EPSILON * given_norms)
    noise = _FACTORISATION_ERROR * norms(reduction.triangle) + storage_noise
    return noise if precision.computed is None else noise + precision.computed


def independent_columns(
    reduction: Reduction, centring: Centring, noise: Floats, stored_precisions: Mapping[int, float]
) -> IndependentColumns:
    """Drops each design column that earlier ones explain, as R does."""
    whole = reduction.triangle
    response = len(whole) - 1
    lengths = norms(whole)
    noise = noise + _narrow_type_noise(reduction, centring, stored_precisions)
    kept = np.flatnonzero(lengths[:response] > noise)
    while True:
        triangle = whole if len(kept) == response else triangle_of(whole[:, [*kept, response]])
        # A pivot is the norm of the part of its column that the earlier columns do not explain.
        pivots = np.abs(triangle.diagonal()[:-1])
        invertible_count = min(reduction.row_count, _count_before_first(pivots <= noise[kept]))
        leading = kept[:invertible_count]
        scaled = triangle[:invertible_count, :invertible_count] / lengths[leading]
        inverse = np.linalg.inv(scaled) / lengths[leading, None]

        # Column j of the inverse combines the columns up to j into a unit vector. Noise alone must not reach that.
        is_redundant = noise[leading] @ np.abs(inverse) >= 1
        is_suspect = pivots[:invertible_count] <= R_TOLERANCE * lengths[leading]
        if is_suspect.any():
            text_noise = _text_rounding_noise(reduction, centring, stored_precisions)
            is_redundant |= is_suspect & (text_noise[leading] @ np.abs(inverse) >= 1)

        sound_count = _count_before_first(is_redundant)
        if sound_count == len(kept):
            return IndependentColumns(kept, triangle, inverse)
        has_run_out_of_rows = sound_count == reduction.row_count
        kept = kept[:sound_count] if has_run_out_of_rows else np.delete(kept, sound_count)


def _count_before_first(flags: Mask) -> int:
    return int(flags.argmax()) if flags.any() else len(flags)


def _are_whole_numbers(sample: Floats) -> Mask:
    """For each column. Whole numbers are held exactly."""
    is_whole = (sample == np.rint(sample)) & (np.abs(sample) <= _LARGEST_EXACT_WHOLE_NUMBER)
    return np.asarray(is_whole.all(axis=0))


def _narrow_type_noise(reduction: Reduction, centring: Centring, stored_precisions: Mapping[int, float]) -> Floats:
    """The norm of the error in each design column from a type such as single precision."""
    noise = np.zeros(len(centring.design_shift))
    if any(stored_precisions.values()):
        given_norms = norms(centring.unshifted(reduction.triangle))
        is_whole = _are_whole_numbers(centring.sample)
        for column, precision in stored_precisions.items():
            if not is_whole[column]:
                noise[column] = precision * given_norms[column]
    return noise


def _text_rounding_noise(reduction: Reduction, centring: Centring, stored_precisions: Mapping[int, float]) -> Floats:
    """The norm of the error in each design column from being written to a file with 8 to 15 digits."""
    noise = np.zeros(len(centring.design_shift))
    for column in stored_precisions:
        error = _largest_rounding_error(centring.sample[:_ROWS_INSPECTED, column])
        noise[column] = error * reduction.total_weight**0.5
    return noise


def _largest_rounding_error(values: Floats) -> float:
    """Half a unit of the last digit written; 0 if the values do not look rounded."""
    written = [f"{abs(value):.14e}" for value in values]
    has_all_digits = any(float(text) != abs(value) for text, value in zip(written, values, strict=True))
    mantissas = [text.partition("e")[0].replace(".", "").rstrip("0") for text in written]
    digits = max(map(len, mantissas), default=0)
    if has_all_digits or digits < _FEWEST_ROUNDED_DIGITS or (values == np.rint(values)).all():
        return 0.0
    power_of_first_digit = np.floor(np.log10(np.abs(values).max()))
    return float(0.5 * 10.0 ** (power_of_first_digit - digits + 1))
