"""Rows that sum up other rows. A row is dropped only when both its label and its arithmetic say so."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.errors import InputError
from tui_regress.base.progress import tick
from tui_regress.files.account import Account, quoted
from tui_regress.files.draft import Draft

Statistic = Callable[..., Any]

_SUM = r"(?:grand |sub[- ]?)?total[se]?|sum|(?:zwischen|gesamt)?summe|(?:ins)?gesamt|totaal|suma|somme|итого|合[计計]"
_SUM_LABEL = rf"(?i)^(?:{_SUM})(?:$|[ :])| (?:sub)?total:?$"
_SUBTOTAL = re.compile(r"(?i)sub[- ]?total|zwischensumme")
_LABELS: dict[str, tuple[Statistic, ...]] = {
    _SUM_LABEL: (np.sum, np.mean),
    r"(?i)^(?:all|overall)$": (np.sum, np.mean),
    r"(?i)^(?:overall |grand )?(?:averages?|avg|mean|mittelwert|durchschnitt|moyenne|promedio|media)\b": (np.mean,),
    r"(?i)^(?:sd|std|st\.? ?dev|std\.? ?dev|standard deviation)\b": (partial(np.std, ddof=1), np.std),
}
# A real row can hold these by nature, so they count only beside one of the above.
_LESSER: dict[str, tuple[Statistic, ...]] = {
    r"(?i)^median\b": (np.median,),
    r"(?i)^min(?:imum)?\b": (np.min,),
    r"(?i)^max(?:imum)?\b": (np.max,),
    r"(?i)^(?:n|count)\b": (len,),
}
_LAST_ROWS = 8
_MOST_SUBTOTALS = 2000


def find_totals(drafts: list[Draft], lines: Ints, account: Account) -> list[int]:
    """The rows to drop, ascending. Raises where a row may be a total and may be data."""
    columns = [draft.values for draft in drafts if draft.kind == "number"]
    count = len(lines)
    if not columns or count < 3:
        return []
    closing = _closing_labels(drafts, count)
    labels = {row: label for row, label in (_sum_labels(drafts) | closing).items() if lines[row] not in account.to_keep}
    if not labels:
        _check_unlabelled(columns, int(lines[-1]), account)
        return []
    totals: list[int] = []
    previous = -1
    for row, label in sorted(labels.items()):
        is_closing = row in closing
        statistics = _statistics(label) if is_closing else (np.sum,)
        scopes = [np.arange(previous + 1, row)]
        if is_closing or row == 0:
            scopes.append(np.delete(np.arange(count), [*totals, *closing, row]))
        previous = row
        agreeing, filled = max(_agreement(columns, row, scope, statistics) for scope in scopes)
        is_sum = np.sum in statistics
        # Beside its sums, a totals row often has a rate or two. But one sum among other numbers may be chance.
        if (agreeing == filled > 0 and (is_closing or _SUBTOTAL.match(label))) or (
            is_sum and 2 <= agreeing >= filled / 2
        ):
            totals.append(row)
        elif is_sum and (agreeing or (is_closing and _dwarfs(columns, row, scopes[-1]))):
            line = int(lines[row])
            raise _undecided(f"{account.unit} {line} says {quoted(label)}, but does not fully add up", line, account)
    if all(_statistics(labels[row], _LESSER) for row in totals):
        totals = []
    for row in totals:
        account.skip("total or average", int(lines[row]), [labels[row]])
    if kept := [row for row in sorted(labels) if row not in totals and _statistics(labels[row], _LABELS)]:
        account.note(
            f"{account.place(lines[kept].tolist())} read as data: despite the label {quoted(labels[kept[0]])}, "
            "the numbers do not sum up the other rows (see --skip)"
        )
    return totals


def _statistics(label: str, table: dict[str, tuple[Statistic, ...]] = _LABELS | _LESSER) -> tuple[Statistic, ...]:
    return next((statistics for pattern, statistics in table.items() if re.search(pattern, label)), ())


def _closing_labels(drafts: list[Draft], count: int) -> dict[int, str]:
    """The unbroken run of labelled rows that ends the table. A label that recurs is a category."""
    labels = {}
    for row in range(count - 1, max(count - 1 - _LAST_ROWS, 1), -1):
        cells = ((draft, draft.cell(row)) for draft in drafts)
        label = next((cell for d, cell in cells if cell and _statistics(cell) and (d.cells == cell).sum() == 1), None)
        if label is None:
            break
        labels[row] = label
    return labels


def _sum_labels(drafts: list[Draft]) -> dict[int, str]:
    """Totals and subtotals anywhere in the table."""
    labels: dict[int, str] = {}
    for draft in (draft for draft in drafts if len(draft.cells)):
        tick(1)
        found = draft.cells.str.contains(_SUM_LABEL).arg_true()
        if 0 < len(found) <= _MOST_SUBTOTALS:
            cells = draft.cells.gather(found).to_list()
            rows = found.to_list() if draft.kind == "text" else draft.rows[found.to_numpy()].tolist()
            times = Counter(cells)
            labels |= {
                row: cell for row, cell in zip(rows, cells, strict=True) if times[cell] == 1 or _SUBTOTAL.match(cell)
            }
    return labels


def _agreement(columns: list[Floats], row: int, scope: Ints, statistics: tuple[Statistic, ...]) -> tuple[int, int]:
    """How many of the row's numbers are that statistic of the rows in scope, of how many. Zeros prove nothing."""
    filled = [column for column in columns if np.isfinite(column[row]) and column[row]]
    agreeing = 0
    for column in filled:
        tick(1)
        values = column[scope]
        values = values[np.isfinite(values)]
        agreeing += len(values) > 1 and any(_rounds_to(statistic, values, column[row]) for statistic in statistics)
    return agreeing, len(filled)


@np.errstate(all="ignore")
def _rounds_to(statistic: Statistic, values: Floats, shown: float) -> bool:
    rounding = 0.501 * 10.0 ** -len(np.format_float_positional(shown).partition(".")[2])
    if statistic is np.sum:
        rounding += 1e-3 * abs(shown)  # it may have been taken before its terms were rounded
    else:
        rounding = min(rounding, float(values.std()) / 20)  # or any middling row would pass for the mean
    return bool(abs(statistic(values) - shown) <= rounding + 1e-9 * abs(shown))


def _dwarfs(columns: list[Floats], row: int, scope: Ints) -> bool:
    """Whether the row looks like a total that is out of date."""
    filled = [column for column in columns if np.isfinite(column[row])]
    return bool(filled) and len(scope) > 2 and all(abs(c[row]) / 2 > np.fmax.reduce(np.abs(c[scope])) for c in filled)


def _check_unlabelled(columns: list[Floats], line: int, account: Account) -> None:
    """A last row of sums without a label that we know."""
    filled = [column for column in columns if np.isfinite(column[-1])]
    if line in account.to_keep:
        return
    with np.errstate(all="ignore"):
        sums = (
            np.isclose(column[:-1].sum(where=~np.isnan(column[:-1])), column[-1], rtol=1e-5, atol=0)
            for column in filled
        )
        if all(sums) and any(column[-1] and np.count_nonzero(column) > 4 for column in filled):
            raise _undecided(f"{account.unit} {line} holds the sums of the rows above it", line, account)


def _undecided(cause: str, line: int, account: Account) -> InputError:
    return InputError(
        f"{cause}; if it is a total give --skip {line}, and if it is data --keep {line}",
        [account.skipping(line), account.keeping(line)],
    )
