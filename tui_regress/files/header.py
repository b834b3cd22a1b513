"""Which row names the columns. Throughout, `valued` lists the columns that hold numbers or dates further down."""

import re

from tui_regress.files.grid import Row
from tui_regress.files.log import ReadLog
from tui_regress.files.spelling import is_value, is_word

_MOST_DETAIL_LINES = 30
_ROWS_COMPARED = 20
_UNLIKE_A_NAME = re.compile(r"\b\d|^[<>]|\?$")
_YEAR = re.compile(r"(?:19|20)\d\d")
_UNIT = (  # compiled only if a file needs it
    r"[(\[].*[)\]]|[%‰$€£]|°.?|deg ?[CF]?"
    r"|(?:[kcmµμnMG]?(?:[mgslLVAWNJK]|Hz|Pa|Wh|mol|bar)[23²³]?|h|min|sec)(?:/\S+)?"
    r"|(?i:units?|in|ft|lbs?|mph|mpg|hp|rpm|ppm|pcs|usd|eur|gbp|years?|yrs?|days?|hours?|yyyy-mm-dd)"
    r"|<[a-z]+>|u?int\d+|[iuf](?:32|64)|double|float\d*"  # types, as data frames print them
)


def is_units(row: Row, valued: list[int]) -> bool:
    if row.has_values_under(valued):
        return False
    if set(row.filled) == {"-"}:
        return True
    words = [cell for cell in row.under(valued) if is_word(cell)]
    units = [word for word in words if re.fullmatch(_UNIT, word)]
    return bool(words) and 2 * len(units) >= len(words)


def is_labels(row: Row, valued: list[int]) -> bool:
    """Whether the row describes each column, as the questions under the names of a survey's export do."""
    cells = row.under(valued)
    return len(cells) > 1 and all(map(is_word, cells)) and len(set(cells)) > 1


def find_header(rows: list[Row], width: int, valued: list[int], log: ReadLog) -> Row | None:
    if not valued:
        return next((row for row in rows if len(row.cells) == width), None)
    rows = rows[_count_detail_lines(rows, valued) :]
    data_rows = (index for index, row in enumerate(rows) if len(row.cells) == width and row.is_data_under(valued))
    first_data = next(data_rows, len(rows))
    header: Row | None
    if first_data + 1 < len(rows) and _has_numbers_for_names(rows[first_data], rows[first_data + 1 :], valued):
        header = rows[first_data]
    else:
        title_can_fit = width == len(valued) == 2 or log.file.separator == " "
        has_one_column = all(len(row.filled) == 1 for row in rows[first_data:]) and first_data < len(rows)
        candidates = [row for row in rows[:first_data] if has_one_column or _could_be_header(row, width)]
        header = _row_with_most_names(candidates, width, valued, title_can_fit)
    if header and header.has_values_under(valued) and len(header.cells) == width:
        log.note(f"line {header.line} is taken as the header, though it holds numbers (see --header)")
    return header


def _count_detail_lines(rows: list[Row], valued: list[int]) -> int:
    """How many lines such as "Rows,24" come first. They can pass for data, but the names follow them."""
    for index, row in enumerate(rows[: min(_MOST_DETAIL_LINES, len(rows) - 1)]):
        is_wider_than_a_detail = len(row.filled) > 2
        stands_apart = index > 0 and (is_wider_than_a_detail or row.line > rows[index - 1].line + 1)
        names = row.under(valued)
        if stands_apart and names and all(map(is_word, names)) and row.cells != rows[0].cells:
            return index if is_wider_than_a_detail or rows[index + 1].is_data_under(valued) else 0
        if is_wider_than_a_detail or not is_word(row.filled[0]):
            break
    return 0


def _row_with_most_names(candidates: list[Row], width: int, valued: list[int], title_can_fit: bool) -> Row | None:
    """Of adjacent equals the first is the header, unless it may be a title and the second looks like names."""
    if not candidates:
        return None
    best = max(reversed(candidates), key=lambda row: _merit(row, width))
    for row in reversed(candidates):
        if row.line == best.line - 1 and _merit(row, width) == _merit(best, width):
            looks_unlike_names = is_units(best, valued) or any(map(_UNLIKE_A_NAME.search, best.under(valued)))
            if looks_unlike_names or not title_can_fit:
                best = row
        elif 0 < best.line - row.line <= 2 and is_units(best, valued) and _merit(row, width) >= len(valued):
            best = row
    return best


def _could_be_header(row: Row, width: int) -> bool:
    is_one_name_beside_an_index = len(row.cells) == width and not any(row.cells[:-1])
    return len(row.filled) > 1 or width == 1 or is_one_name_beside_an_index


def _merit(row: Row, width: int) -> int:
    names = {cell for cell in row.filled if not is_value(cell)}
    surplus_cells = max(len(row.filled) - width, 0)
    merit = min(len(names), width) - surplus_cells
    if row.cells[0].endswith(":"):
        merit -= 1
    return merit


def _has_numbers_for_names(row: Row, below: list[Row], valued: list[int]) -> bool:
    """Whether the names are years, or pandas' 0, 1, 2, over columns of something else."""
    names = [cell for cell in row.under(valued) if cell]
    below = below[:_ROWS_COMPARED]
    if len(names) < 2 or names != sorted(set(names), key=lambda name: (len(name), name)):
        return False
    if all(map(_YEAR.fullmatch, names)):
        cells = [cell for other in below for cell in other.under(valued)]
        years = [cell for cell in cells if _YEAR.fullmatch(cell)]
        return 4 * len(years) < len(cells)
    counts_up = row.filled == [str(number) for number in range(len(names))]
    return counts_up and not any(cell.isdigit() for other in below for cell in other.cells[-len(names) :])
