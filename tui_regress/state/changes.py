"""What has the user changed? Autosaving, resuming, the reproducing command and the status line all ask here."""

from collections.abc import Iterable
from enum import StrEnum

from tui_regress.regression.request import CLASSICAL_ERRORS
from tui_regress.state.document import Document, starting_line


class Change(StrEnum):
    """A way in which a document differs from its data opened with no choices made. The values are saved."""

    GIVEN_FORMULA = "given formula"  # named when the data was opened
    FORMULA = "formula"  # changed since
    FILTER = "filter"
    WEIGHTS = "weights"
    ERRORS = "errors"
    EXCLUDED = "excluded"
    MOVED = "moved"
    ADDED = "added"
    NOISE = "noise"
    LOSS = "loss"
    LINE = "line"
    TYPED = "typed rows"


# These refer to rows by their number, and so do not carry over to a table with other rows.
ROW_CHANGES = frozenset({Change.EXCLUDED, Change.MOVED, Change.ADDED, Change.NOISE})
# These alter a report, and have no flag on the command line.
CHANGES_WITHOUT_FLAGS = frozenset({Change.MOVED, Change.ADDED, Change.NOISE, Change.LOSS, Change.TYPED})


def changes_in(doc: Document) -> frozenset[Change]:
    request = doc.request
    edits = request.edits
    applies = {
        Change.GIVEN_FORMULA: doc.formula_was_given,
        Change.FORMULA: request.formula.text != doc.first_formula,
        Change.FILTER: request.where is not None,
        Change.WEIGHTS: request.weights is not None,
        Change.ERRORS: request.errors != CLASSICAL_ERRORS,
        Change.EXCLUDED: bool(edits.excluded),
        Change.MOVED: edits.moved_count > 0,
        Change.ADDED: edits.added > 0,
        Change.NOISE: bool(edits.noise),
        Change.LOSS: doc.loss != "squared",
        Change.LINE: doc.line not in (None, starting_line(request)),
        Change.TYPED: request.data.source.typed is not None and request.row_count > 0,
    }
    return frozenset(change for change in Change if applies[change])


def is_work(changes: Iterable[str]) -> bool:
    """Whether there is more to lose than the command that opened the data."""
    return any(change != Change.GIVEN_FORMULA for change in changes)
