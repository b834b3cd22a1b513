"""Rows that sum up other rows. A row is dropped only when both its label and its arithmetic say so."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.errors import InputError
from tui_regress.base.progress import tick
from tui_regress.files.account import Account, quoted
from tui_regress.files.draft import Draft

Statistic = Callable[[Floats], float]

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
    is_data = np.ones(count, bool)
    is_data[list(labels)] = False
    data = np.flatnonzero(is_data)
    totals, previous = [], -1
    for row, label in sorted(labels.items()):
        tick(1)
        group, previous = np.arange(previous + 1, row), row
        statistics = _statistics(label) if row in closing else (np.sum,)
        # Beside sums, a totals row often has a rate or two, which follow from nothing that we can check.
        share = 0.5 if np.sum in statistics else 1
        scopes = [group, data] if row in closing or row == 0 else [group]
        if any(_agreement(columns, row, scope, statistics) >= share for scope in scopes):
            totals.append(row)
    if all(_statistics(labels[row], _LESSER) for row in totals):
        totals = []
    for row, label in sorted(labels.items()):
        if row in totals:
            account.skip("total or average", int(lines[row]), [label])
    if doubtful := [row for row in sorted(labels) if row not in totals and _statistics(labels[row], _LABELS)]:
        _check_labelled(columns, doubtful, data, labels[doubtful[-1]], lines, account)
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
    labels = {}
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


def _agreement(columns: list[Floats], row: int, scope: Ints, statistics: tuple[Statistic, ...]) -> float:
    """The share of the row's numbers that are one of these statistics of the rows in scope. Zeros prove nothing."""
    verdicts = []
    for column in columns:
        tick(1)
        shown = float(column[row])
        if np.isfinite(shown) and shown:
            values = column[scope]
            values = values[np.isfinite(values)]
            with np.errstate(all="ignore"):
                matches = [s for s in statistics if len(values) > 1 and _rounds_to(float(s(values)), shown, s)]
            verdicts.append(matches)
    if not any(statistics[0] in matches for matches in verdicts) and np.sum in statistics and not all(verdicts):
        return 0
    return sum(map(bool, verdicts)) / len(verdicts) if verdicts else 0


def _rounds_to(exact: float, shown: float, statistic: Statistic) -> bool:
    decimals = len(np.format_float_positional(shown).partition(".")[2])
    # A sum may have been taken before its terms were rounded.
    slack = 1e-3 if statistic is np.sum else 1e-9
    return bool(abs(exact - shown) <= 0.501 * 10.0**-decimals + slack * abs(shown))


def _check_unlabelled(columns: list[Floats], line: int, account: Account) -> None:
    """A last row of sums without a label that we know."""
    filled = [column for column in columns if np.isfinite(column[-1])]
    if len(filled) < min(2, len(columns)) or len(columns[0]) < 5 or line in account.to_keep:
        return
    with np.errstate(all="ignore"):
        sums = (np.isclose(np.nansum(column[:-1]), column[-1], rtol=1e-9, atol=0) for column in filled)
        if all(sums) and any(column[-1] and np.count_nonzero(column) > 4 for column in filled):
            raise _undecided(f"{account.unit} {line} holds the sums of the rows above it", line, account)


def _check_labelled(
    columns: list[Floats], rows: list[int], data: Ints, label: str, lines: Ints, account: Account
) -> None:
    """Rows with a total's label but not its arithmetic are data, unless the last one dwarfs the data."""
    row, line = rows[-1], int(lines[rows[-1]])
    filled = [column for column in columns if np.isfinite(column[row])]
    if filled and len(data) > 2 and all(abs(c[row]) > 2 * np.fmax.reduce(np.abs(c[data])) for c in filled):
        raise _undecided(f"{account.unit} {line} says {quoted(label)}, but is not the sum of the rows", line, account)
    account.note(
        f"{account.place(lines[rows].tolist())} read as data: despite the label {quoted(label)}, "
        "the numbers do not sum up the other rows (see --skip)"
    )


def _undecided(cause: str, line: int, account: Account) -> InputError:
    return InputError(
        f"{cause}; if it is a total give --skip {line}, and if it is data --keep {line}",
        [account.skipping(line), account.keeping(line)],
    )
