"""Text whose characters are not one cell each."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import tui_regress
from tests.driving import Player
from tui_regress.base.paste import PASTE
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.base.text import Cluster, clusters, printable, shorten, shorten_middle, width
from tui_regress.draw.changed_cells import difference
from tui_regress.draw.encode import plain_lines
from tui_regress.draw.frame import Frame

THUMB = "\U0001f44d\U0001f3fd"
HEART = "\u2764\ufe0f"
FLAG = "\U0001f1ef\U0001f1f5"
FAMILY = "\U0001f468\u200d\U0001f469\u200d\U0001f467"

each_emoji = pytest.mark.parametrize("emoji", [THUMB, HEART, FLAG, FAMILY], ids=["thumb", "heart", "flag", "family"])


def line_of(text):
    frame = Frame.blank(30, 1)
    frame.write(0, 0, text)
    return frame


def receive(cells, sent, emoji, drawn_width):
    """Plays a terminal of one row, which draws the emoji as `drawn_width` cells of #."""
    column = 0
    sent = sent.replace(emoji, "#" * drawn_width).replace("\b", "\x1b[D")
    for to, forward, back, char in re.findall(r"\x1b\[1;(\d+)H|(\x1b\[\d*C)|(\x1b\[\d*D)|(.)", sent):
        if to:
            column = int(to) - 1
        elif forward:
            column += int(forward[2:-1] or 1)
        elif back:
            column -= int(back[2:-1] or 1)
        else:
            cells[column] = char
            column += 1


@each_emoji
def test_a_joined_emoji_is_one_cluster_of_two_cells(emoji):
    assert clusters(f"a{emoji}{emoji}") == [Cluster("a", 1), Cluster(emoji, 2), Cluster(emoji, 2)]
    assert width(emoji) == 2
    frame = Frame.blank(6, 1)
    assert frame.write(0, 0, f"a{emoji}b") == 4
    assert plain_lines(frame) == [f"a{emoji}b"]
    assert plain_lines(frame, "ascii") == ["a??b"]


@each_emoji
def test_shortening_never_splits_one(emoji):
    assert shorten(emoji * 4, 4) == f"{emoji}…"
    assert shorten_middle(emoji * 4, 5) == f"{emoji}…{emoji}"


@each_emoji
def test_one_stays_whole_in_a_prompt(emoji):
    assert f"> a{emoji}b" in Player().press("F end ctrl+u").key(f"{PASTE}a{emoji}b").screen


@each_emoji
@pytest.mark.parametrize("drawn_width", [1, 2, 4])
def test_no_cell_is_stale_whatever_width_the_terminal_gives_one(emoji, drawn_width):
    cells = [" "] * 30
    shown = Frame.blank(30, 1)
    for text in ["abcdefghijklmnopqrst", f"a{emoji}defghijklmnopqrsT", f"a{emoji}D{emoji}{emoji}ijk", "abcdefg"]:
        frame = line_of(text)
        receive(cells, difference(shown, frame, TerminalStyle(0)), emoji, drawn_width)
        shown = frame
        assert "".join(cells).rstrip() == text.replace(emoji, "# " if drawn_width == 1 else "##")


def test_a_joiner_between_letters_hides_neither():
    assert width("a\u200db") == 2
    assert width("a\u200d  ") == 3


@pytest.mark.parametrize("char", ["\ufffe", "\uffff", "\ufdd0", "\ufdef", "\U0001fffe", "\U0010ffff"])
def test_noncharacters_are_spelled_out(char):
    assert printable(f"a{char}") == "a" + char.encode("unicode_escape").decode()


def test_the_text_of_a_usual_report_is_measured_without_rich():
    code = (
        "import sys; from tui_regress.base import text; text.wrap('R\\xb2 caf\\xe9 \\u2026', 4);"
        "text.shorten_middle('abcdef', 3); assert 'rich' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(tui_regress.__file__).parent.parent, check=True)
