"""The changes that are sent to the terminal."""

import numpy as np
import pyte
import pytest

from tui_regress.base.rect import Rect
from tui_regress.base.terminal_style import TRUE_COLOUR, TerminalStyle
from tui_regress.draw import encode, ground, ink
from tui_regress.draw.changed_cells import difference
from tui_regress.draw.frame import Frame

WIDTH = 30
HEIGHT = 12


def scribbled(frame, draw):
    frame = frame.copy()
    for _ in range(20):
        column = int(draw.integers(WIDTH))
        row = int(draw.integers(HEIGHT))
        text = "".join(draw.choice(list("ab⣤  "), draw.integers(1, 8)))
        frame.write(column, row, text, int(draw.choice([ink.PLAIN, ink.QUIET, ink.YOURS, ink.STRONG, ink.TAB])))
        frame.write(int(draw.integers(WIDTH)), int(draw.integers(HEIGHT)), " " * int(draw.integers(20)))
        tint = draw.choice([ground.NONE, ground.NONE, ground.SQUARES[0], ground.MAP[5]])
        frame.part(Rect(column, row, 3, 2)).grounds[:] = tint
    return frame


def appearance(terminal):
    """A blank cell shows only its background."""
    cells = [terminal.buffer[row][column] for row in range(HEIGHT) for column in range(WIDTH)]
    return [cell.bg if cell.data == " " and not cell.reverse else cell for cell in cells]


@pytest.mark.parametrize("depth", [TRUE_COLOUR, 256, 16])
def test_the_changes_give_the_colours_of_the_frame_printed_whole(depth):
    style = TerminalStyle(depth)
    draw = np.random.default_rng(1)
    terminal = pyte.Screen(WIDTH, HEIGHT)
    shown = Frame.blank(WIDTH, HEIGHT)
    for _ in range(30):
        frame = scribbled(shown, draw)
        pyte.Stream(terminal).feed(difference(shown, frame, style))
        shown = frame
        whole = pyte.Screen(WIDTH, HEIGHT + 1)
        pyte.Stream(whole).feed(encode.printed(frame, style).replace("\n", "\r\n"))
        assert appearance(terminal) == appearance(whole)


def test_a_rising_line_is_sent_from_the_bottom_up_and_erases_its_old_place_on_the_way():
    shown = Frame.blank(WIDTH, HEIGHT)
    frame = Frame.blank(WIDTH, HEIGHT)
    for step in range(3):
        shown.write(2 * step, 5 - step, "/", ink.YOURS)
        frame.write(2 * step + 1, 5 - step, "/", ink.YOURS)
    assert " /\x1bM /\x1bM /" in difference(shown, frame, TerminalStyle())


def test_a_long_stretch_is_erased_without_sending_its_blanks():
    shown = Frame.blank(WIDTH, HEIGHT)
    shown.write(0, 0, "x" * WIDTH)
    shown.write(0, 1, "kept")
    frame = shown.copy()
    frame.write(1, 0, " " * (WIDTH - 1))
    sent = difference(shown, frame, TerminalStyle())
    terminal = pyte.Screen(WIDTH, HEIGHT)
    pyte.Stream(terminal).feed(difference(Frame.blank(WIDTH, HEIGHT), shown, TerminalStyle()) + sent)
    assert terminal.display[0].rstrip() == "x"
    assert terminal.display[1].rstrip() == "kept"
    assert len(sent) < WIDTH - 1
