"""The sheet that says what the data is and how it was read."""

from tui_regress.base.text import counted
from tui_regress.regression.error_notes import error_notes
from tui_regress.regression.notes import data_notes, fit_notes
from tui_regress.state.dialogs import BULLET, Sheet, SheetEntry
from tui_regress.state.state import State


def describe_data(state: State) -> State:
    source = state.request.data.source
    table = state.request.table
    entries = [SheetEntry("source", source.name or source.title)]
    if source.credit:
        entries.append(SheetEntry("credit", source.credit))
    if source.simulation:
        entries.append(SheetEntry("true model", source.simulation.text))
    entries.append(SheetEntry("size", f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}"))
    entries += [SheetEntry(what, how or "none") for what, how in table.reading]

    notes = [*data_notes(state.model), *fit_notes(state.model), *error_notes(state.model)]
    if notes:
        entries.append(SheetEntry("Notes"))
        entries += [SheetEntry(BULLET, note) for note in notes]

    entries.append(SheetEntry("Columns"))
    entries += [SheetEntry(column.name, str(column.fault or column.kind)) for column in table.columns]
    return state.with_dialog(Sheet("The data, and how it was read", entries))
