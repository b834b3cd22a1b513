"""The migration of saved files from version 1 to version 2."""

from typing import Any, Literal

import msgspec

from tui_regress.state.changes import Change
from tui_regress.storage import schema
from tui_regress.storage.schema import Count, Record, RowNumber, SavedCell, SavedLine, SavedNoise

_NEW_VIEW_NAMES = {
    "step": "step_notches",
    "rate": "rate_notches",
    "bands": "show_bands",
    "previewing": "show_influence",
    "group": "group_cursor",
    "term": "coefficient_cursor",
    "pair": "second_axis_cursor",
    "nearness": "zoom_notches",
    "column": "column_cursor",
    "selected": "selected_row",
}


class _Version1(Record, frozen=True):
    format: str
    version: int
    source: schema.SavedSource
    fingerprint: str
    formula: str
    excluded: tuple[RowNumber, ...] = ()
    cells: tuple[SavedCell, ...] = ()
    added: Count = 0
    noise: tuple[SavedNoise, ...] = ()
    row_count: Count = 0
    printed_columns: tuple[str, ...] = ()
    row_prints: dict[int, str] = msgspec.field(default_factory=dict)
    robust: bool = False
    loss: Literal["squared", "absolute", "Huber", "perpendicular"] = "squared"
    predictor: str | None = None
    line: SavedLine | None = None
    trail: tuple[SavedLine, ...] = ()
    draws: tuple[schema.SavedDraw, ...] = ()
    view: dict[str, Any] = msgspec.field(default_factory=dict)
    relative_path: str = ""


def migrate(fields: object) -> schema.SavedExploration:
    """From the parsed JSON of a version 1 file."""
    old = msgspec.convert(fields, _Version1, str_keys=True)
    view = _view(old)
    first_formula = view.tried[0] if view.tried else old.formula
    return schema.SavedExploration(
        format=old.format,
        version=2,
        source=msgspec.structs.replace(old.source, relative_path=old.relative_path, by_first_rules=True),
        checksums=schema.SavedChecksums(
            fingerprint=old.fingerprint,
            row_count=old.row_count,
            column_names=old.printed_columns,
            row_checksum_columns=old.printed_columns,
            row_checksums=old.row_prints,
        ),
        request=schema.SavedRequest(
            formula=old.formula,
            errors=schema.SavedErrors("hc3" if old.robust else "classical"),
            excluded=old.excluded,
            cells=old.cells,
            added=old.added,
            noise=old.noise,
        ),
        first_formula=first_formula,
        changes=_changes(old, first_formula),
        hand_fit=schema.SavedHandFit(
            loss=old.loss, predictor=old.predictor, line=old.line, descent_trail=old.trail, sample_lines=old.draws
        ),
        view=view,
    )


def _view(old: _Version1) -> schema.SavedView:
    renamed = {_NEW_VIEW_NAMES.get(name, name): value for name, value in old.view.items()}
    view = msgspec.convert(renamed, schema.SavedView)
    if "(" in old.formula.partition("~")[2]:
        # Version 1 plotted x as it stands, where the formula may have log(x). Its ranges would miss the points.
        view = msgspec.structs.replace(view, window=None, zoomed=False)
    counted_from_zero = view.selected_row if "selected" in old.view else 0
    return msgspec.structs.replace(view, selected_row=counted_from_zero + 1)


def _changes(old: _Version1, first_formula: str) -> tuple[str, ...]:
    applies = {
        # Version 1 does not say who chose the formula. Taking it for the user's keeps a mere look from hiding it.
        Change.GIVEN_FORMULA: True,
        Change.FORMULA: old.formula != first_formula,
        Change.ERRORS: old.robust,
        Change.EXCLUDED: bool(old.excluded),
        Change.MOVED: any(cell.row <= old.row_count for cell in old.cells),
        Change.ADDED: old.added > 0,
        Change.NOISE: bool(old.noise),
        Change.LOSS: old.loss != "squared",
        Change.LINE: old.line is not None,
    }
    return tuple(change.value for change, is_so in applies.items() if is_so)
