"""A finished column, with the message for any cells that could not be read."""

import shlex

from tui_regress.base.arrays import Ints
from tui_regress.base.errors import InputError, Remedy
from tui_regress.base.text import counted, listed, shorten
from tui_regress.data.table import Column, NumberColumn, TextColumn, loosely
from tui_regress.files.account import Account, quoted
from tui_regress.files.dates import date_format
from tui_regress.files.draft import Draft
from tui_regress.files.options import MARK_NAMES, ORDER_NAMES
from tui_regress.files.spelling import marks_of

_MOST_LEVELS = 200
_RARE = 4  # times fewer than the usual spelling


def finish(draft: Draft, lines: Ints, account: Account) -> Column:
    if draft.kind == "text":
        return TextColumn(draft.name, draft.cells, fault=_stray_spelling(draft, lines, account))
    return NumberColumn(
        draft.name, draft.values, draft.kind, _fault(draft, lines, account) if len(draft.rows) else None
    )


def _stray_spelling(draft: Draft, lines: Ints, account: Account) -> InputError | None:
    """A rare `Male` or `male.` among many `male` would be fitted as a level of its own."""
    if draft.cells.head(1000).n_unique() > _MOST_LEVELS or loosely(draft.name) in map(loosely, account.options.text):
        return None
    counts = draft.cells.drop_nulls().alias("level").value_counts().sort("count", "level", descending=True)
    usual: dict[str, tuple[str, int]] = {}
    for level, count in counts.head(2 * _MOST_LEVELS).rows():
        common, most = usual.setdefault(loosely(level).rstrip("."), (level, count))
        if most >= _RARE * count:
            line, word = int(lines[(draft.cells == level).arg_true()[0]]), shlex.quote(shorten(draft.name, 40))
            return InputError(
                f"{account.unit} {line}: {quoted(level)} in column {quoted(draft.name)} may be a slip for "
                f"{quoted(common)}; mend it, or keep them apart with --text={word}",
                [
                    Remedy("Keep them as separate categories", {"text": (*account.options.text, draft.name)}),
                    account.skipping(line),
                ],
            )
    return None


def _fault(draft: Draft, lines: Ints, account: Account) -> InputError:
    line, options = int(lines[draft.rows[0]]), account.options
    where = f"{account.unit} {line}: {quoted(draft.cells[0])} in column {quoted(draft.name)}"
    if draft.doubt == "decimal":
        return InputError(
            f"{where} could have decimals or thousands; give the decimal mark with --decimal . or --decimal ,",
            [Remedy(f"The decimal mark is a {name}", {"decimal": mark}) for mark, name in MARK_NAMES.items()],
        )
    if draft.doubt == "percent":
        return InputError(f"{where} is a percentage, but other cells there look like fractions; write them all one way")
    if draft.doubt == "dates":
        return InputError(
            f"{where} could have the day or the month first; give --dates dmy or --dates mdy",
            [Remedy(f"Dates have the {name}", {"dates": order}) for order, name in ORDER_NAMES.items()],
        )
    cells = draft.cells.head(10_000).unique(maintain_order=True).head(20).to_list()
    more = f" (nor {'is' if len(draft.rows) == 2 else 'are'} {counted(len(draft.rows) - 1, 'more cell')})" * (
        len(draft.rows) > 1
    )
    remedies = [
        Remedy(f"Treat {listed(map(quoted, cells), most=3)} as missing", {"missing": (*options.missing, *cells)}),
        account.skipping(line),
        Remedy(f"Read {quoted(draft.name)} as categories", {"text": (*options.text, draft.name)}),
    ]
    flags = "--skip, --text"
    if draft.kind == "number" and len(mark := marks_of(cells[0])) == 1 and mark != options.decimal:
        flags += ", --decimal"
    elif draft.kind == "date" and "<" in (date_format(cells[0]) or ""):
        flags += ", --dates"
    word = shlex.quote(shorten(cells[0][:200], 40))
    return InputError(
        f"{where} is not a {draft.kind}{more}; mend it, or give --missing={word} (or see {flags})", remedies
    )
