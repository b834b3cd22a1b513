"""Keys, however a link bunches or tears them."""

import random

import pytest

from tui_regress.base.paste import PASTE
from tui_regress.ui.input_parser import CURSOR_ANSWER, InputParser

ESC = "\x1b"
PASTE_START = "\x1b[200~"
PASTE_END = "\x1b[201~"
LONG = 10.0  # seconds

UNKNOWN_SEQUENCES = [
    "\x1b[15~",
    "\x1b[?2026;2$y",
    "\x1b[?64;1;2c",
    "\x1b[>1;4000;29c",
    "\x1b[<0;10;20M",
    "\x1b[117u",
    "\x1b[57399;129u",
    "\x1b[I",
    "\x1b[[A",
    "\x1b[7$",
    "\x1b[11^",
    "\x1bOq",
    "\x1bO2R",
    "\x1b]10;rgb:0000/0000/0000\x07",
    "\x1b]10;rgb:ffff/ffff/ffff\x1b\\",
    "\x1bP>|xterm(379)\x1b\\",
    "\x1bP1$r0m\x1b\\",
    "\x1b_Gi=1;OK\x1b\\",
]


def keys(*pieces, gap=0.25):
    """Feeds the pieces `gap` seconds apart, as the driver does, and then waits. A number among them is a pause."""
    parser = InputParser()
    names = []
    now = 0.0
    for piece in (*pieces, LONG):
        if isinstance(piece, str):
            names += parser.feed(piece, now)
        end = now + (gap if isinstance(piece, str) else piece)
        while now < end:
            now = min(now + 0.05, end)
            names += parser.feed("", now)
    return names


@pytest.mark.parametrize("gap", [0.0, 0.02, 0.1, 0.3, 1.0, 3.0])
def test_esc_and_any_key_are_two_keys(gap):
    others = [chr(code) for code in range(1, 128)] + ["é", "重", "\x1b[A", "\x1bOB", "\x1b[3~", "\x1b[1;2C"]
    for other in others:
        assert keys(ESC, other, gap=gap) == ["escape", *keys(other)], repr(other)
        assert keys(ESC + other) == ["escape", *keys(other)], repr(other)


def test_esc_alone_is_not_kept_waiting():
    parser = InputParser()
    assert parser.feed(ESC, 0.0) == []
    assert parser.feed("", 0.05) == ["escape"]
    assert parser.feed("O", 0.6) == ["O"]


@pytest.mark.parametrize("introducer", "[OP]X")
@pytest.mark.parametrize("later", ["x", "q", "2w", "?q", "duncan\r", "\r", "\x03", "+-", "34w", "2u", " x"])
def test_keys_typed_after_esc_and_an_introducer_are_not_lost(introducer, later):
    wanted = ["escape", introducer, *keys(later)]
    assert keys(ESC, introducer, *later, gap=0.1) == wanted
    assert keys(ESC + introducer, *later, gap=0.1) == wanted
    assert keys(ESC + introducer, later) == wanted


def test_a_key_typed_after_esc_and_a_bracket_is_not_kept_waiting():
    parser = InputParser()
    assert parser.feed(ESC + "[", 0.0) == []
    assert parser.feed("q", 0.2) == ["escape", "[", "q"]


@pytest.mark.parametrize(
    ("sequence", "name"),
    [
        ("\x1b[A", "up"),
        ("\x1bOB", "down"),
        ("\x1b[1;2C", "shift+right"),
        ("\x1b[Z", "shift+tab"),
        ("\x1b[3~", "delete"),
        ("\x1b[6~", "pagedown"),
        ("\x1b[4~", "end"),
        ("\x1b[27u", "escape"),
        ("\x1b[99;5u", "ctrl+c"),
        ("\x1b[27;2;13~", "shift+enter"),
        ("\x1b[24;80R", CURSOR_ANSWER),
    ],
)
def test_a_known_sequence_is_one_key_wherever_it_is_torn(sequence, name):
    assert keys(sequence + "w") == [name, "w"]
    for cut in range(2, len(sequence)):
        assert keys(sequence[:cut], sequence[cut:], "w") == [name, "w"]
    # An Esc that is left alone for long has been taken for the key by then.
    assert keys(ESC, sequence[1:], "w") == ["escape", name, "w"]
    assert keys(*sequence, "w") == ["escape", name, "w"]
    assert keys(*sequence, "w", gap=0.01) == [name, "w"]


@pytest.mark.parametrize("sequence", UNKNOWN_SEQUENCES)
def test_an_unknown_sequence_is_dropped_whole(sequence):
    assert keys(f"w{sequence}W") == ["w", "W"]
    assert keys("w", *sequence, "W", gap=0.01) == ["w", "W"]
    for cut in range(3, len(sequence)):
        assert keys(sequence[:cut], sequence[cut:], "W") == ["W"]


@pytest.mark.parametrize("start", ["\x1b[12;", "\x1b]11;rgb:00", "\x1bP>|xt"])
def test_a_sequence_that_never_ends_is_dropped_and_holds_up_nothing(start):
    assert keys(start, "\x03") == ["ctrl+c"]
    assert keys(start, LONG, "q") == ["q"]


def test_a_paste_is_text_wherever_it_is_torn():
    whole = f"{PASTE_START}nRq\x03 \x1b[A{PASTE_END}w"
    for cut in [*range(2, whole.index("\x03") + 1), *range(whole.index("\x03") + 2, len(whole))]:
        assert keys(whole[:cut], whole[cut:]) == [PASTE + "nRq \x1b[A", "w"]


def test_a_paste_that_stalls_goes_on_as_a_paste():
    names = keys(PASTE_START + "y ~ ", 3.0, "nitrogen + Rain", 3.0, "q" + PASTE_END, "w")
    assert names == [PASTE + "y ~ ", PASTE + "nitrogen + Rain", PASTE + "q", "w"]


def test_a_paste_with_no_end_mark_ends_at_ctrl_c_or_at_a_later_key():
    assert keys(PASTE_START + "abc", "\x03", gap=0.0) == [PASTE + "abc", "ctrl+c"]
    assert keys(PASTE_START + "abc", 1.0, "q") == [PASTE + "abc", "q"]
    assert keys(PASTE_START + "abc", *"qqqqqq")[-1] == "q"
    assert keys(PASTE_START + "abc\x1b[1;1R") == [CURSOR_ANSWER, PASTE + "abc"]


@pytest.mark.parametrize("seed", range(5))
def test_ctrl_c_gets_through_after_any_input(seed):
    chance = random.Random(seed)
    parts = [*"\x1b\x1b\x1b[[OP];?0129~uRAq\\\x07\r é", PASTE_START, PASTE_END, "\x1b[1114112;5u", 0.1, 1.5]
    for _ in range(100):
        assert keys(*chance.choices(parts, k=12), "\x03", gap=chance.choice([0.0, 0.1]))[-1] == "ctrl+c"
