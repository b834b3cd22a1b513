"""Naming the columns of aligned text by where the names stand, since counting words can slide them sideways."""

import re

from msgspec import Struct

from tui_regress.files.grid import Row
from tui_regress.files.log import FileFacts

_WORD = re.compile(r"\S+")
_PHRASE = re.compile(r"\S+(?: \S+)*")
_MOST_COLUMNS = 200  # nobody lines up more, and the work grows with the square


class _Span(Struct, frozen=True):
    start: int
    end: int

    def overlaps(self, other: "_Span") -> bool:
        return self.start < other.end and other.start < self.end

    def shares_edge(self, other: "_Span") -> bool:
        return self.start == other.start or self.end == other.end


def names_by_position(line: int, body: list[Row], facts: FileFacts, exactly: bool = False) -> list[str] | None:
    """What stands over each column in that line, or None if it is not laid out to match the columns.

    With `exactly`, each name must start or end just where its column does.
    """
    text = facts.aligned_lines.get(line, "")
    if text.startswith(facts.comment_mark):
        text = text.lstrip(facts.comment_mark).rjust(len(text))
        if "  " not in text.strip():  # a sentence
            return None
    exactly = exactly or "  " not in text.strip()
    is_laid_out = "  " in text.rstrip() and "\t" not in text and '"' not in text
    columns = _column_spans(body, facts) if is_laid_out else None
    if columns is None:
        return None

    names = [""] * len(columns)
    for phrase in _PHRASE.finditer(text):
        words = [_Span(*word.span()) for word in _WORD.finditer(text, *phrase.span())]
        owners = _owners(words, columns, exactly)
        if owners is None or any(names[owner] for owner in owners):
            return None
        for word, owner in zip(words, owners, strict=True):
            names[owner] = f"{names[owner]} {text[word.start : word.end]}".lstrip()
    return names


def _column_spans(body: list[Row], facts: FileFacts) -> list[_Span] | None:
    """How far each column reaches in any row, or None if the columns do not line up."""
    count = len(body[0].cells)
    if count > _MOST_COLUMNS:
        return None
    cell_pattern = _WORD if facts.smallest_gap == 1 else _PHRASE
    rows = []
    for row in body:
        text = facts.aligned_lines.get(row.line, "")
        cells = [_Span(*cell.span()) for cell in cell_pattern.finditer(text)]
        if "\t" in text or len(cells) != count:
            return None
        rows.append(cells)

    columns: list[_Span] = []
    for column_cells in zip(*rows, strict=True):
        column = _Span(min(cell.start for cell in column_cells), max(cell.end for cell in column_cells))
        if columns and column.start <= columns[-1].end:
            return None
        columns.append(column)
    return columns


def _owners(words: list[_Span], columns: list[_Span], exactly: bool) -> list[int] | None:
    """The column of each word in a phrase. A word over no column belongs with the next word, or else the last."""
    placed: dict[int, int] = {}
    for position, word in enumerate(words):
        below = [index for index, column in enumerate(columns) if word.overlaps(column)]
        if len(below) > 1:
            below = [index for index in below if word.shares_edge(columns[index])]
            if len(below) != 1:
                return None
        if below:
            placed[position] = below[0]
    if not placed:
        return None
    if exactly:
        on_edge = {owner for position, owner in placed.items() if words[position].shares_edge(columns[owner])}
        if on_edge != set(placed.values()):
            return None
    return [placed[min((at for at in placed if at >= position), default=max(placed))] for position in range(len(words))]
