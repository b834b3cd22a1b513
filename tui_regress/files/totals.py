"""Rows that sum up other rows. A row is dropped only when both its label and its arithmetic say so."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, SupportsFloat

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.errors import InputError
from tui_regress.base.progress import spans, tick
from tui_regress.files.advice import quoted, refusal
from tui_regress.files.builder import ColumnBuilder, distinct_cells
from tui_regress.files.log import ReadLog
from tui_regress.files.row_lines import RowLines

_Statistic = Callable[[Floats], SupportsFloat]
_Statistics = tuple[_Statistic, ...]

_SUM = r"(?:grand |sub[- ]?)?total[se]?|sum|(?:zwischen|gesamt)?summe|(?:ins)?gesamt|totaal|suma|somme|итого|合[计計]"
_SUM_LABEL = rf"(?i)^(?:{_SUM})(?:$|[ :])| (?:sub)?total:?$"
_SUBTOTAL = re.compile(r"(?i)sub[- ]?total|zwischensumme")
_STRONG_LABELS: dict[str, _Statistics] = {
    _SUM_LABEL: (np.sum, np.mean),
    r"(?i)^(?:all|overall)$": (np.sum, np.mean),
    r"(?i)^(?:overall |grand )?(?:averages?|avg|mean|mittelwert|durchschnitt|moyenne|promedio|media)\b": (np.mean,),
    r"(?i)^(?:sd|std|st\.? ?dev|std\.? ?dev|standard deviation)\b": (partial(np.std, ddof=1), np.std),
}
# A real row can hold these by nature, so they count only beside one of the above.
_WEAK_LABELS: dict[str, _Statistics] = {
    r"(?i)^median\b": (np.median,),
    r"(?i)^min(?:imum)?\b": (np.min,),
    r"(?i)^max(?:imum)?\b": (np.max,),
    r"(?i)^(?:n|count)\b": (len,),
}
_ALL_LABELS = _STRONG_LABELS | _WEAK_LABELS

_MOST_CLOSING_ROWS = 8
_MOST_SUBTOTALS = 2000
_FEWEST_ROWS = 3
_FEWEST_TERMS = 4  # of a sum with no label, which could otherwise be chance
_HALF_A_DIGIT = 0.501
_SUM_TOLERANCE = 1e-3  # a sum may have been taken before its terms were rounded
_MEAN_TOLERANCE = 0.05  # in standard deviations, or any middling row would pass for the mean
_UNLABELLED_TOLERANCE = 1e-5
_ROUNDING_ERROR = 1e-9


class _Agreement(NamedTuple):
    agreeing: int  # of a row's numbers, how many are the statistic of the other rows
    filled: int


class _Scope(Struct, frozen=True):
    """Rows that a total might sum up."""

    start: int
    stop: int
    left_out: tuple[int, ...] = ()

    @property
    def row_count(self) -> int:
        return self.stop - self.start - len(set(self.left_out))

    def values(self, column: Floats) -> Floats:
        return np.delete(column, self.left_out) if self.left_out else column[self.start : self.stop]


def find_totals(builders: list[ColumnBuilder], lines: RowLines, log: ReadLog) -> list[int]:
    """The rows to drop, ascending. Raises where a row may be a total and may be data."""
    columns = [builder.values for builder in builders if builder.kind == "number"]
    if not columns or len(lines) < _FEWEST_ROWS:
        return []
    closing = _closing_labels(builders, len(lines))
    found = _sum_labels(builders) | closing
    labels = {row: found[row] for row in sorted(found) if lines[row] not in log.to_keep}
    _check_block_of_statistics(builders, columns, lines, closing, log)
    if not labels:
        _check_unlabelled_sums(columns, lines[-1], log)
        return []

    totals: list[int] = []
    doubtful: list[int] = []
    previous = -1
    for row, label in labels.items():
        scopes = [_Scope(previous + 1, row)]
        if row in closing or row == 0:
            scopes.append(_Scope(0, len(lines), (*totals, *doubtful, *closing, row)))
        verdict = _judge(columns, row, label, row in closing, scopes)
        if verdict == "total":
            totals.append(row)
        elif verdict == "doubtful":
            doubtful.append(row)
        previous = row
    if doubtful:
        cause = f"{log.file.unit} {lines[doubtful[0]]} says {quoted(labels[doubtful[0]])}, but does not fully add up"
        raise _undecided(cause, lines.at(doubtful).tolist(), log)

    if all(_statistics(labels[row], _WEAK_LABELS) for row in totals):
        totals = []
    for row in totals:
        log.skip("total or average", lines[row], [labels[row]])
    kept = [row for row, label in labels.items() if row not in totals and _statistics(label, _STRONG_LABELS)]
    if kept:
        log.note(
            f"{log.describe(lines.at(kept).tolist())} read as data: despite the label {quoted(labels[kept[0]])}, "
            "the numbers do not sum up the other rows (see --skip)"
        )
    return totals


def _judge(
    columns: list[Floats], row: int, label: str, is_closing: bool, scopes: list[_Scope]
) -> Literal["total", "doubtful", "data"]:
    """`scopes` are the sets of rows that the row might sum up."""
    statistics = _statistics(label, _ALL_LABELS) if is_closing else (np.sum,)
    agreeing, filled = max(_agreement(columns, row, scope, statistics) for scope in scopes)
    if filled and agreeing == filled and (is_closing or _SUBTOTAL.match(label)):
        return "total"
    if np.sum not in statistics:
        return "data"
    # Beside its sums, a totals row often has a rate or two. But one sum among other numbers may be chance.
    if agreeing >= 2 and 2 * agreeing >= filled:
        return "total"
    if agreeing or (is_closing and _is_far_larger(columns, row, scopes[-1])):
        return "doubtful"
    return "data"


def _statistics(label: str, labels: dict[str, _Statistics]) -> _Statistics:
    return next((statistics for pattern, statistics in labels.items() if re.search(pattern, label)), ())


def _closing_labels(builders: list[ColumnBuilder], row_count: int) -> dict[int, str]:
    """The unbroken run of labelled rows that ends the table."""
    labels = {}
    for row in reversed(range(max(row_count - _MOST_CLOSING_ROWS, _FEWEST_ROWS - 1), row_count)):
        label = _label_in_row(builders, row)
        if label is None:
            break
        labels[row] = label
    return labels


def _label_in_row(builders: list[ColumnBuilder], row: int) -> str | None:
    """A label that recurs is a category, and does not count."""
    for builder in builders:
        cell = builder.cell(row)
        if cell and _statistics(cell, _ALL_LABELS) and (builder.cells == cell).sum() == 1:
            return cell
    return None


def _sum_labels(builders: list[ColumnBuilder]) -> dict[int, str]:
    """Totals and subtotals anywhere in the table."""
    labels = {}
    for builder in builders:
        tick(1)
        if not len(builder.cells) or not distinct_cells(builder.cells).str.contains(_SUM_LABEL).any():
            continue
        found = builder.cells.str.contains(_SUM_LABEL).arg_true()
        if len(found) > _MOST_SUBTOTALS:
            continue
        cells = builder.cells.gather(found).to_list()
        rows = found.to_list() if builder.kind == "text" else builder.rows[found.to_numpy()].tolist()
        times_met = Counter(cells)
        for row, cell in zip(rows, cells, strict=True):
            if times_met[cell] == 1 or _SUBTOTAL.match(cell):
                labels[row] = cell
    return labels


def _agreement(columns: list[Floats], row: int, scope: _Scope, statistics: _Statistics) -> _Agreement:
    """Zeros prove nothing, and are not counted."""
    filled = [column for column in columns if np.isfinite(column[row]) and column[row] != 0]
    agreeing = 0
    for column in filled:
        tick(1)
        values = scope.values(column)
        values = values[np.isfinite(values)]
        if len(values) > 1 and any(_rounds_to(statistic, values, column[row]) for statistic in statistics):
            agreeing += 1
    return _Agreement(agreeing, len(filled))


@np.errstate(all="ignore")
def _rounds_to(statistic: _Statistic, values: Floats, shown: float) -> bool:
    decimals = len(np.format_float_positional(shown).partition(".")[2])
    tolerance = _HALF_A_DIGIT * 10.0**-decimals
    if statistic is np.sum:
        tolerance += _SUM_TOLERANCE * abs(shown)
    else:
        tolerance = min(tolerance, _MEAN_TOLERANCE * float(values.std()))
    return bool(abs(float(statistic(values)) - shown) <= tolerance + _ROUNDING_ERROR * abs(shown))


def _is_far_larger(columns: list[Floats], row: int, scope: _Scope) -> bool:
    """Whether the row looks like a total that is out of date."""
    filled = [column for column in columns if np.isfinite(column[row])]
    if not filled or scope.row_count < _FEWEST_ROWS:
        return False
    return all(abs(column[row]) / 2 > np.fmax.reduce(np.abs(scope.values(column))) for column in filled)


@np.errstate(all="ignore")
def _check_unlabelled_sums(columns: list[Floats], last_line: int, log: ReadLog) -> None:
    filled = [column for column in columns if np.isfinite(column[-1])]
    if last_line in log.to_keep or not all(map(_ends_with_sum, filled)):
        return
    if any(column[-1] != 0 and np.count_nonzero(column[:-1]) >= _FEWEST_TERMS for column in filled):
        raise _undecided(f"{log.file.unit} {last_line} holds the sums of the rows above it", [last_line], log)


def _check_block_of_statistics(
    builders: list[ColumnBuilder], columns: list[Floats], lines: RowLines, closing: dict[int, str], log: ReadLog
) -> None:
    """A row of means near the end may start a block of statistics whose labels are lacking, or not all known."""
    first_row = max(len(lines) - _MOST_CLOSING_ROWS, _FEWEST_TERMS)
    for row in range(first_row, min(closing, default=len(lines))):
        line = lines[row]
        label = _label_in_row(builders, row)
        statistics = _statistics(label, _STRONG_LABELS) if label else ()
        is_set_apart = log.is_empty_line(line - 1) and lines[row - 1] - lines[0] == row - 1
        if line in log.to_keep or not (np.mean in statistics or is_set_apart):
            continue
        agreeing, filled = _agreement(columns, row, _Scope(0, row), (np.mean,))
        if agreeing == filled and agreeing >= (1 if label else 2):
            block = lines.at(range(row, len(lines))).tolist()
            cause = f"{log.file.unit} {line} holds the means of the rows above it, so a summary may start there"
            keeping = log.advise_keeping(block)
            raise refusal(cause, log.options, [log.advise_skipping(block), keeping], block, unchecked=keeping.flags)


def _ends_with_sum(column: Floats) -> bool:
    terms = column[:-1]
    total = sum(np.nansum(terms[span]) for span in spans(len(terms)))
    return bool(np.isclose(total, column[-1], rtol=_UNLABELLED_TOLERANCE, atol=0))


def _undecided(cause: str, lines: list[int], log: ReadLog) -> InputError:
    advice = [log.advise_skipping(lines), log.advise_keeping(lines)]
    return refusal(f"{cause}, so it may be a total or data", log.options, advice, lines)
