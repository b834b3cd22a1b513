"""What a figure says under its plots, so that it can be read apart from any report."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

from tui_regress.base.text import shorten
from tui_regress.regression.errors.table import error_tag
from tui_regress.regression.model import Model
from tui_regress.regression.results import model_result
from tui_regress.report.model_notes import model_notes
from tui_regress.views.marks import Dots, Picture

_WIDEST_SENTENCE = 600


class Caption(NamedTuple):
    """In paragraphs."""

    main: list[str]
    small_print: list[str]


def panel_letter(number: int) -> str:
    return f"({ascii_lowercase[number]})"


def caption(model: Model, pictures: Sequence[Picture]) -> Caption:
    request = model.request
    source = request.data.source
    heading = f"{shorten(request.formula.text, _WIDEST_SENTENCE)}, n = {model_result(model).n:,} ({source.title})."
    heading += f" Standard errors: {error_tag(request) or 'classical'}."
    on_model = [note for note in model_notes(model) if note not in request.table.notes]  # those are on reading the file
    credit = [f"Data from {source.credit}."] if source.credit else []
    return Caption([heading, *_paragraph("Shown", _picture_notes(pictures))], [*_paragraph("Notes", on_model), *credit])


def _paragraph(label: str, notes: list[str]) -> list[str]:
    """One, or none if there are no notes."""
    return [f"{label}: {'; '.join(map(_as_clause, notes))}."] if notes else []


def _picture_notes(pictures: Sequence[Picture]) -> list[str]:
    """Each is given once, after the letters of its panels if it is not true of them all."""
    letters_of_note: dict[str, list[str]] = {}
    for number, picture in enumerate(pictures):
        for note in filter(None, (*picture.notes, picture.warning)):
            letters_of_note.setdefault(note, []).append(panel_letter(number))
    notes = []
    for note, letters in letters_of_note.items():
        notes.append(note if len(letters) == len(pictures) else f"{' '.join(letters)} {note}")
    if any(isinstance(mark, Dots) and mark.rows_each > 1 for picture in pictures for mark in picture.marks):
        notes.append("the points are a sample of the rows")
    return notes


def _as_clause(note: str) -> str:
    return shorten(note.removeprefix("Note: ").removesuffix("."), _WIDEST_SENTENCE)
