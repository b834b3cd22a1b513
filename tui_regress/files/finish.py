"""The last step for every format: checks on whole columns, and the finished table."""

from tui_regress.base.progress import tick
from tui_regress.base.text import counted
from tui_regress.data.table import Column, NumberColumn, Table, TextColumn
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.faults import fault_of_unread_cells
from tui_regress.files.levels import check_spellings, settle_na
from tui_regress.files.log import ReadLog
from tui_regress.files.missing_codes import settle_missing_codes
from tui_regress.files.names import wanted_as_text
from tui_regress.files.row_lines import RowLines


def finish_table(builders: list[ColumnBuilder], lines: RowLines, log: ReadLog) -> Table:
    """`lines` has the line of each row."""
    log.origin.lines = lines
    named_as_text = wanted_as_text([builder.name for builder in builders], log.options)
    has_dates = any(builder.kind == "date" and not builder.is_time_of_day for builder in builders)
    for builder in builders:
        tick(1)
        if builder.fault:
            continue
        if builder.kind == "text":
            settle_na(builder, builder.name in named_as_text, lines, log)
            if not (builder.fault or builder.order or builder.name in named_as_text):
                check_spellings(builder, lines, log)
        elif builder.kind == "date":
            from tui_regress.files.wrapping import check_wrapping

            check_wrapping(builder, lines, has_dates, log)
    settle_missing_codes(builders, lines, log)
    return log.table(_finished_column(builder, lines, log) for builder in builders)


def _finished_column(builder: ColumnBuilder, lines: RowLines, log: ReadLog) -> Column:
    if builder.kind == "text":
        return TextColumn(
            builder.name, builder.cells, fault=builder.fault, order=builder.order, is_index=builder.is_index
        )
    fault = builder.fault
    if len(builder.rows) and builder.doubt is None and log.options.ignores("unreadable-cells"):
        log.note(f"{counted(len(builder.rows), 'unreadable cell')} read as missing", builder.name)
    elif len(builder.rows):
        fault = fault_of_unread_cells(builder, lines, log)
    return NumberColumn(
        builder.name,
        builder.values,
        kind=builder.kind,
        fault=fault,
        is_index=builder.is_index,
        relative_precision=builder.relative_precision,
    )
