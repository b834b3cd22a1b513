"""Which row names the columns. `valued` lists the columns that hold numbers or dates further down."""

import re
from collections import Counter

from tui_regress.base.errors import InputError, Remedy
from tui_regress.base.text import counted
from tui_regress.files.account import Account
from tui_regress.files.grid import Row
from tui_regress.files.spelling import is_value, is_word

ROW_NAMES = "rownames"
_MOST_DETAILS = 30
_NUMERAL = re.compile(r"\b\d|^[<>]")
_YEAR = re.compile(r"(?:19|20)\d\d")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[%‰$€£]|°.?|deg ?[CF]?|(?:[kcmµμnMG]?(?:[mgslLVAWNJK]|Hz|Pa|Wh|mol|bar)[23²³]?|h|min|sec)(?:/\S+)?"
    r"|(?i:units?|in|ft|lbs?|mph|mpg|hp|rpm|ppm|pcs|usd|eur|gbp|years?|yrs?|days?|hours?|yyyy-mm-dd)"
)


def has_values(row: Row, valued: list[int]) -> bool:
    return any(map(is_value, row.under(valued)))


def is_units(row: Row, valued: list[int]) -> bool:
    if has_values(row, valued):
        return False
    words = [cell for cell in row.under(valued) if is_word(cell)]
    return set(row.filled) == {"-"} or 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) >= len(words) > 0


def is_data(row: Row, valued: list[int]) -> bool:
    return has_values(row, valued) and not any(map(is_word, row.under(valued)))


def find_header(rows: list[Row], count: int, valued: list[int], account: Account) -> Row | None:
    if not valued:
        return next((row for row in rows if len(row.cells) == count), None)
    rows = rows[_details(rows, valued) :]
    first = next((i for i, row in enumerate(rows) if len(row.cells) == count and is_data(row, valued)), len(rows))
    if first + 1 < len(rows) and _is_numbered(rows[first], rows[first + 1 :], valued):
        header: Row | None = rows[first]
    else:
        header = _best_names(
            rows[:first], count, valued, prose_fits=count == len(valued) == 2 or account.separator == " "
        )
    if header and has_values(header, valued) and len(header.cells) == count:
        account.note(f"line {header.line} is taken as the header, though it holds numbers (see --header)")
    return header


def _details(rows: list[Row], valued: list[int]) -> int:
    """How many lines such as "Rows,24" come first. They can pass for data, but the names follow them."""
    for i, row in enumerate(rows[: min(_MOST_DETAILS, len(rows) - 1)]):
        stands_apart = i > 0 and (len(row.filled) > 2 or row.line > rows[i - 1].line + 1)
        names = row.under(valued)
        if stands_apart and names and all(map(is_word, names)) and row.cells != rows[0].cells:
            return i if is_data(rows[i + 1], valued) or len(row.filled) > 2 else 0
        if len(row.filled) > 2 or not is_word(row.filled[0]):
            break
    return 0


def _best_names(rows: list[Row], count: int, valued: list[int], prose_fits: bool) -> Row | None:
    """The row with most names. Of equals, the last is the header, unless it is more likely units or a bad row."""

    def merit(row: Row) -> int:
        names = {cell for cell in row.filled if not is_value(cell)}
        return min(len(names), count) - max(len(row.filled) - count, 0) - row.cells[0].endswith(":")

    rows = [row for row in rows if len(row.filled) > 1 or count == 1 or (not row.cells[0] and count == 2)]
    best = max(reversed(rows), key=merit, default=None)
    for row in reversed(rows):
        if best and row.line == best.line - 1 and merit(row) == merit(best):
            is_doubtful = is_units(best, valued) or any(map(_NUMERAL.search, best.under(valued)))
            best = row if is_doubtful or not prose_fits else best
    return best


def _is_numbered(row: Row, below: list[Row], valued: list[int]) -> bool:
    """Whether the names are years, or pandas' 0, 1, 2, over columns of something else."""
    cells = [cell for cell in row.under(valued) if cell]
    under = [cell for other in below[:20] for cell in other.under(valued)]
    if len(cells) < 2 or cells != sorted(set(cells), key=lambda cell: (len(cell), cell)):
        return False
    if all(map(_YEAR.fullmatch, cells)):
        return 4 * sum(bool(_YEAR.fullmatch(cell)) for cell in under) < len(under)
    counts_up = row.filled == [str(j) for j in range(len(cells))]
    return counts_up and all(not cell.isdigit() for other in below[:20] for cell in other.cells[-len(cells) :])


def column_names(header: Row, body: list[Row], account: Account, quoted_starts: bool) -> list[str]:
    """The header's cells, lined up with the rows below it."""
    names, count = header.cells, len(body[0].cells)
    if len(names) >= count:
        return names if any(names[count:]) else names[:count]
    if not any(any(row.cells[len(names) :]) for row in body):
        return names
    # R gives no name to its row names. But stray commas add cells too, so with commas R's quotes must show.
    firsts = {row.cells[0] for row in body}
    are_row_names = len(firsts) == len(body) and all(cell.isdigit() or not is_value(cell) for cell in firsts)
    if len(names) == count - 1 and are_row_names and (quoted_starts or account.separator != ","):
        account.note(f"line {header.line} has one name too few, so the first column is read as row names")
        return ["", *names]
    raise InputError(
        f"line {body[0].line} has {count} cells, but line {header.line} names {counted(len(names), 'column')}"
        "; quote cells that hold the separator, or give --separator or --header",
        [Remedy("Read without a header", {"header": 0, "skip": (*account.options.skip, header.line)})],
    )


def distinct_names(names: list[str]) -> list[str]:
    """Stripped, with blanks filled and repeats numbered as R does: x, x.1."""
    names = [" ".join(name.split()) for name in names]
    names = [name or (ROW_NAMES if j == 0 and any(names) else f"V{j + 1}") for j, name in enumerate(names)]
    taken, repeats, distinct = set(names), Counter[str](), []
    for name in names:
        new = name
        while repeats[name] and new in taken:
            new = f"{name}.{repeats[name]}"
            repeats[name] += 1
        repeats[name] = repeats[name] or 1
        taken.add(new)
        distinct.append(new)
    return distinct
