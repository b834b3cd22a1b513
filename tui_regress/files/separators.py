"""Cutting lines into cells, and finding the separator to cut at."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import numpy as np
from msgspec import Struct

from tui_regress.files.grid import Row, usual_width
from tui_regress.files.spelling import is_number, is_value

_SPACE, _TAB, _NEWLINE = b" \t\n"
_BOX_BARS = tuple(bar.encode() for bar in "│┃║┆")
_NUMERAL = r"[-+]?[\d.]+"
# A cell that holds another separator, or numbers with spaces between them.
_UNCUT = re.compile(rf"[\t;|,]|^[-\d.]+ +[-\d.]+$|(?:^| ){_NUMERAL} +(?:{_NUMERAL}(?: |$)|\d+[-/:]\d)")
_FIRST_SAMPLE_LINES = 10
_LAST_SAMPLE_LINES = 30
_SAMPLE_CELLS = 20
_FEWEST_FIXED_WIDTH_ROWS = 4
_FEWEST_FREE_TEXT_LINES = 3  # a header, and two rows of different lengths
_SAMPLE_BYTES = 1 << 16
_SCORE_FACTOR_FOR_SPACES = 0.9  # spaces also occur within cells, so they need a clear lead
_SCORE_FACTOR_FOR_UNCUT_COLUMN = 0.25


class Separator(Struct, frozen=True):
    """One way to cut lines into cells."""

    char: str  # what stands between two cells once `normalise` has been applied
    name: str  # for reports
    smallest_gap: int = 0  # in aligned text, the fewest spaces between two cells
    most_cells: int = 0  # if set, the last cell is the rest of the line, with its spaces
    cuts: tuple[int, ...] = ()  # if set, the positions at which each line is cut
    is_box: bool = False  # whether the table is drawn with box characters

    @property
    def is_aligned(self) -> bool:
        return bool(self.smallest_gap or self.cuts)

    def normalise(self, text: bytes) -> bytes:
        """Put one `char` between each two cells."""
        if self.is_box:
            for bar in _BOX_BARS:
                text = text.replace(bar, self.char.encode())
            return text
        if self.cuts:
            return "\n".join(map(self._cut_at_positions, text.decode(errors="replace").split("\n"))).encode()
        if self.most_cells:
            lines = text.replace(b"\t", b" ").split(b"\n")
            return b"\n".join(self.char.encode().join(line.split(None, self.most_cells - 1)) for line in lines)
        if self.smallest_gap:
            return self._close_gaps(text)
        return text

    def _cut_at_positions(self, line: str) -> str:
        """A line that runs across a cut is left whole, and so is never taken for a row."""
        if not line.strip() or any(line[cut : cut + 1].strip() for cut in self.cuts):
            return line
        cells = [line[start:end].strip() for start, end in pairwise([0, *self.cuts, len(line)])]
        return self.char.join(cells)

    def _close_gaps(self, text: bytes) -> bytes:
        """Turn each gap into one `char`, and drop the gaps at the start and the end of a line."""
        codes = np.frombuffer(b"\n" + text, np.uint8)  # so that the first line follows a line end too
        in_gap = (codes == _SPACE) | (codes == _TAB)
        if self.smallest_gap > 1:
            has_blank_neighbour = np.roll(in_gap, 1) | np.roll(in_gap, -1)
            in_gap &= (codes == _TAB) | has_blank_neighbour
        follows_gap_or_line_end = np.roll(in_gap | (codes == _NEWLINE), 1)
        is_surplus = in_gap & follows_gap_or_line_end
        marked = np.where(in_gap, np.uint8(ord(self.char)), codes)
        return bytes(marked[~is_surplus][1:]).replace(self.char.encode() + b"\n", b"\n")

    def records(self, lines: list[str], start: int = 0, skip_spaces: bool = True) -> Iterator[tuple[list[str], int]]:
        """Each record's cells, and the index of the line after it. Stops at a quote that is not closed."""
        reader = csv.reader(_with_line_ends(lines, start), delimiter=self.char, skipinitialspace=skip_spaces)
        with suppress(csv.Error):  # a cell grew past the module's limit
            for cells in reader:
                end = start + reader.line_num
                if end > len(lines):
                    return
                yield cells, end

    def cut_singly(self, lines: list[bytes]) -> list[Row]:
        """Cut each line by itself, so that a stray quote spoils only its own line. Every row's `line` is 0."""
        rows = []
        for line in self.normalise(b"\n".join([*lines, b""])).decode(errors="replace").split("\n")[:-1]:
            for cells, _ in self.records([line]):
                rows.append(Row(0, [cell.strip() for cell in cells]))
        return rows


def _with_line_ends(lines: list[str], start: int) -> Iterator[str]:
    for index in range(start, len(lines)):
        yield lines[index] + "\n"
    yield "\n"  # only a record with an open quote runs on into this line


_TABS = Separator("\t", "tab")
_SINGLE_CHARACTERS = [_TABS, Separator(";", "semicolon"), Separator(",", "comma"), Separator("|", "bar")]
_SPACES = Separator(" ", "spaces", smallest_gap=1)
_RUNS_OF_SPACES = [_SPACES, Separator("\t", "two or more spaces", smallest_gap=2)]
_BOX = Separator("|", "box lines", is_box=True)


def choose_separator(lines: list[bytes], given: str | None) -> Separator:
    """`lines` are the first of the file, without comments and empty lines."""
    if given and given not in ("space", " "):
        char = "\t" if given in ("tab", "\\t") else given
        return next((mark for mark in _SINGLE_CHARACTERS if mark.char == char), Separator(char, repr(char)))

    # Titles come first and can be many, so the later lines say more.
    sample = lines[:_FIRST_SAMPLE_LINES] + lines[_FIRST_SAMPLE_LINES:][-_LAST_SAMPLE_LINES:]
    text = b"\n".join(sample)
    candidates = []
    if not given:
        if _is_drawn_as_box(sample):
            return _BOX
        # A tab is always tried: it also stands for a table of one column.
        candidates += [mark for mark in _SINGLE_CHARACTERS if mark is _TABS or mark.char.encode() in text]
    if given or b" " in text or b"\t" in text:
        candidates += _RUNS_OF_SPACES
        width = _width_with_free_last_cell(lines)
        if width:
            candidates.append(Separator("\t", "spaces, but for the last column", smallest_gap=1, most_cells=width))
        cuts = () if given else _fixed_width_cuts(lines)
        if cuts:
            candidates.append(Separator("\t", "fixed positions", cuts=cuts))
    return max(candidates, key=lambda separator: _score(separator, sample))


def _is_drawn_as_box(lines: list[bytes]) -> bool:
    with_bars = [line for line in lines if any(bar in line for bar in _BOX_BARS)]
    return bool(with_bars) and 2 * len(with_bars) >= len(lines)


def estimate_width(start: bytes) -> int:
    """The number of columns in text that starts with these bytes."""
    whole_lines = start[:_SAMPLE_BYTES].splitlines()[:-1]
    lines = whole_lines or start.splitlines()[:2]
    lines = [line for line in lines if line.strip() and not line.startswith(b"#")][-_LAST_SAMPLE_LINES:]
    if not lines:
        return 1
    return max(1, usual_width(choose_separator(lines, None).cut_singly(lines)))


def _width_with_free_last_cell(lines: list[bytes]) -> int:
    """The number of names, if rows have more cells only because their last is free text, as `ps` prints. Else 0."""
    rows = [line.decode(errors="replace").split() for line in lines]
    if len(rows) < _FEWEST_FREE_TEXT_LINES or any(map(is_value, rows[0])):
        return 0
    width = len(rows[0])
    body = rows[1:]
    lengths = set(map(len, body))
    if width < 2 or min(lengths) < width or len(lengths) == 1:
        return 0
    # A value just before the text shows that no earlier cell held a space.
    text_follows_value = all(is_value(row[width - 2]) and not is_value(row[width - 1]) for row in body)
    patterns = {tuple(map(is_number, row[: width - 1])) for row in body}
    return width if text_follows_value and len(patterns) == 1 else 0


def _fixed_width_cuts(lines: list[bytes]) -> tuple[int, ...]:
    """The positions where all lines have a space, if empty cells or spaces within cells make the gaps uneven."""
    rows = _SPACES.cut_singly(lines)
    numeric = [index for index, row in enumerate(rows) if sum(map(is_value, row.cells[:_SAMPLE_CELLS])) > 1]
    if len(rows) != len(lines) or len(numeric) < _FEWEST_FIXED_WIDTH_ROWS:
        return ()
    body = lines[numeric[0] : numeric[-1] + 1]
    if any(len({len(row.cells) for row in gap.cut_singly(body)}) == 1 for gap in _RUNS_OF_SPACES):
        return ()
    with_header = [line.decode(errors="replace").rstrip() for line in lines[max(numeric[0] - 1, 0) : numeric[-1] + 1]]
    is_padded = 2 * sum("  " in line for line in with_header) > len(with_header)
    if not is_padded or any("\t" in line or '"' in line for line in with_header):
        return ()
    cuts = _spaces_before_columns(with_header)
    # A line that stops short may lack any of its cells.
    reaches_last_column = bool(cuts) and all(len(line) > cuts[-1] for line in with_header)
    return cuts if reaches_last_column else ()


def _spaces_before_columns(lines: list[str]) -> tuple[int, ...]:
    """The position just before each column but the first. A column is a run of positions that some line fills."""
    width = max(map(len, lines))
    characters_by_position = zip(*(line.ljust(width) for line in lines), strict=True)
    is_blank = [set(characters) == {" "} for characters in characters_by_position]
    starts = [at for at in range(width) if not is_blank[at] and (at == 0 or is_blank[at - 1])]
    return tuple(start - 1 for start in starts[1:])


def _score(separator: Separator, sample: list[bytes]) -> float:
    """A point for each row of the usual width, another if it holds a value, and another if no cell is left uncut."""
    rows = separator.cut_singly(sample)
    width = usual_width(rows)
    score = 0.0
    for row in rows:
        if len(row.cells) != width:
            continue
        cells = row.cells[:_SAMPLE_CELLS]
        score += 1
        if any(map(is_value, cells)):
            score += 1
        if not any(map(_is_uncut, cells)):
            score += 1
    if width == 1 and any(_is_uncut(row.cells[0]) for row in rows if row.cells):
        return score * _SCORE_FACTOR_FOR_UNCUT_COLUMN
    if separator.is_aligned:
        score *= _SCORE_FACTOR_FOR_SPACES
    if width == 1:
        score -= 1  # so that a real separator wins a tie
    return score


def _is_uncut(cell: str) -> bool:
    return bool(_UNCUT.search(cell)) and not is_value(cell)
