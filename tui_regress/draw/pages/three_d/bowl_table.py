"""The slope, the intercept and the loss of the lines that are marked on the bowl."""

from tui_regress.base.numbers import figure
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame
from tui_regress.views.hand_fit import HandFit
from tui_regress.views.marks import Role
from tui_regress.views.three_d.loss_bowl import lines_on_bowl

TABLE_COLUMNS = 21
TABLE_ROWS = 11

_ROWS_PER_LINE = 6  # its name, four figures and a gap
_DIGITS = 4
_FIGURE_CELLS = 8
_SYMBOLS = {Role.YOURS: symbols.YOURS, Role.BEST: symbols.BEST}


def write_bowl_table(frame: Frame, hand: HandFit) -> None:
    lines = lines_on_bowl(hand)
    if len(lines) > 1 and lines[0].place == lines[1].place:
        lines = [lines[0]._replace(name="yours = best")]
    for index, line in enumerate(lines):
        top = index * _ROWS_PER_LINE
        frame.write(0, top, f"{_SYMBOLS[line.role]} {line.name}", ink.of_role(line.role))
        for row, (name, value) in enumerate(line.figures.items(), top + 1):
            frame.write(0, row, name, ink.QUIET)
            frame.write_right(frame.width - 1, row, figure(value, _DIGITS, _FIGURE_CELLS))
