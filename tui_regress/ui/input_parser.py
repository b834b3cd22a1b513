"""Splits what a terminal sends into keys, pastes and answers, however a slow link has bunched or torn them.

No command uses Alt, so Esc followed by a key is two keys. The hard case is Esc followed by a character that can also
begin an escape sequence, such as `[` or `O`. A terminal sends a sequence in one burst, while a hand pauses. So what has
a pause near its start counts as typed, unless it is a sequence that we know or one that nobody would type.
"""

import re

from msgspec import Struct

from tui_regress.base.paste import PASTE
from tui_regress.base.terminal_style import Rgb
from tui_regress.ui.background import colour_in_answer
from tui_regress.ui.keys import name_of_character, name_of_sequence

CURSOR_ANSWER = "cursor answer"  # given among the keys' names
BACKGROUND_ANSWER = "background answer"  # likewise; the parser's `background` has the colour

_ESC = "\x1b"
_CTRL_C = "\x03"
_PASTE_START = "[200~"
_PASTE_END = "\x1b[201~"

# In seconds:
_BURST_GAP = 0.03  # a longer gap is a pause
_WAIT_AFTER_BRACKET = 2.0  # for the rest of a torn arrow; `[` runs no command, so the wait is not felt
_WAIT_AFTER_OTHERS = 0.4  # `O` and `P` run commands
_WAIT_FOR_SURE_SEQUENCE = 5.0
_PASTE_PAUSE = 1.0  # after which a paste may have lost its end mark

_MOST_TYPED_AT_ONCE = 8  # characters; a longer burst is more of the paste

# These match what follows the Esc.
_WHOLE_SEQUENCE = re.compile(
    r"""\[\[[A-E]                                  # a function key on the Linux console
      | \[\d+\$                                    # a shifted key in rxvt
      | \[(?!\[)[0-?]*[ -/]*[@-~]                  # CSI
      | O[\d;]*[@-~]                               # SS3
      | [\]P_^X][^\x00-\x1f]*(?:\x07|\x1b\\)       # OSC, DCS and the other strings
    """,
    re.VERBOSE,
)
_START_OF_SEQUENCE = re.compile(r"\[\[|\[[0-?]*[ -/]*|O[\d;]*|[\]P_^X][^\x00-\x1f]*(?:\x1b\Z)?")
_NEVER_TYPED = re.compile(r"\[[?<=>]?\d+[;:~]|\[\d\d+u|\[\?\d|\]\d+;|P\d[$+]r|P[>!]\||_G")
_BRACKET_AND_SMALL_LETTER = re.compile(r"\[[a-z]")  # rxvt's shifted arrows, but likelier the start of a word
_CURSOR_POSITION = re.compile(r"\[\d+;\d+R")


class _Escape(Struct):
    """An Esc that may turn out to begin a sequence."""

    since: float  # when it came, or when the character after it did
    is_reported: bool = False  # as the Esc key, since nothing followed in time
    has_pause: bool = False  # before or after the character that follows it


class InputParser:
    def __init__(self) -> None:
        self.background: Rgb | None = None
        self._unread = ""
        self._last_arrival = 0.0
        self._escape: _Escape | None = None
        self._paste_last_flowed: float | None = None  # None outside a paste
        self._names: list[str] = []

    def feed(self, text: str, now: float) -> list[str]:
        """The names of the keys that are complete. Call it with no text too, as time passes."""
        self._names = []
        self._end_waits(now)
        if text:
            self._note_arrival(text, now)
            self._unread += text
            self._read(now)
        return self._names

    @property
    def is_waiting(self) -> bool:
        """Whether time alone may complete a key."""
        return self._escape is not None

    def _end_waits(self, now: float) -> None:
        if self._paste_last_flowed is not None:
            if now - self._last_arrival > _PASTE_PAUSE:
                self._report_pasted_so_far()
            return
        escape = self._escape
        if escape is None:
            return
        if not self._unread and now - escape.since > _BURST_GAP:
            self._report_escape(escape)
        if now - escape.since > self._longest_wait(escape):
            self._give_up_on_sequence(escape, self._unread)
            self._read(now)

    def _longest_wait(self, escape: _Escape) -> float:
        if self._was_sent_by_terminal(escape, self._unread):
            return _WAIT_FOR_SURE_SEQUENCE
        if not self._unread or self._unread.startswith("["):
            return _WAIT_AFTER_BRACKET
        return _WAIT_AFTER_OTHERS

    def _note_arrival(self, text: str, now: float) -> None:
        gap = now - self._last_arrival
        self._last_arrival = now
        if self._paste_last_flowed is not None:
            self._note_arrival_in_paste(text, now, now - self._paste_last_flowed)
        elif self._escape and len(self._unread) <= 1:
            if gap > _BURST_GAP:
                self._escape.has_pause = True
            if self._unread:
                return
            self._escape.since = now
            if gap > _WAIT_AFTER_OTHERS and len(text) == 1 and text != "[":
                self._escape = None

    def _read(self, now: float) -> None:
        """Reads until nothing is left, or what is left needs more."""
        while self._unread:
            if self._paste_last_flowed is not None:
                if not self._read_paste():
                    return
            elif self._escape:
                if not self._read_sequence(self._escape, now):
                    return
            else:
                self._read_plain_keys(now)

    def _read_plain_keys(self, now: float) -> None:
        characters, escape, self._unread = self._unread.partition(_ESC)
        self._names += filter(None, map(name_of_character, characters))
        if escape:
            self._escape = _Escape(since=now)

    def _read_sequence(self, escape: _Escape, now: float) -> bool:
        """False if the sequence is unfinished."""
        whole = _WHOLE_SEQUENCE.match(self._unread)
        if whole is None:
            start = _START_OF_SEQUENCE.match(self._unread)
            if start and start[0] == self._unread:
                return False
            self._give_up_on_sequence(escape, start[0] if start else "")
            return True
        sequence = whole[0]
        name = CURSOR_ANSWER if _CURSOR_POSITION.fullmatch(sequence) else name_of_sequence(sequence)
        if escape.has_pause and _was_probably_typed(sequence, name):
            self._give_up_on_sequence(escape, sequence)
            return True
        self._escape = None
        self._unread = self._unread.removeprefix(sequence)
        background = colour_in_answer(sequence)
        if background:
            self.background = background
            self._names.append(BACKGROUND_ANSWER)
        elif name:
            self._names.append(name)
        elif sequence == _PASTE_START:
            self._paste_last_flowed = now
        return True

    def _give_up_on_sequence(self, escape: _Escape, start: str) -> None:
        """Drops the start of a broken sequence. What a hand has typed is left, to be read as keys."""
        if self._was_sent_by_terminal(escape, start):
            self._unread = self._unread.removeprefix(start)
        else:
            self._report_escape(escape)
        self._escape = None

    @staticmethod
    def _was_sent_by_terminal(escape: _Escape, start: str) -> bool:
        has_parameters = start.startswith("[") and len(start) > 1
        return bool(_NEVER_TYPED.match(start)) or (has_parameters and not escape.has_pause)

    def _report_escape(self, escape: _Escape) -> None:
        if not escape.is_reported:
            escape.is_reported = True
            self._names.append("escape")

    def _note_arrival_in_paste(self, text: str, now: float, pause: float) -> None:
        """If the end mark is lost, the paste ends at Ctrl+C, or at a key typed after a pause."""
        awaited = self._unread[-len(_PASTE_END) :] + text
        if len(text) > _MOST_TYPED_AT_ONCE or _PASTE_END in awaited:
            self._paste_last_flowed = now
        elif pause > _PASTE_PAUSE:
            self._end_paste()

    def _read_paste(self) -> bool:
        """False if the paste is unfinished."""
        pasted, end_mark, rest = self._unread.partition(_PASTE_END)
        if not end_mark:
            if not pasted.endswith(_CTRL_C):
                return False
            rest = _CTRL_C
        self._report_paste(pasted)
        self._paste_last_flowed = None
        self._unread = rest
        return True

    def _end_paste(self) -> None:
        self._report_paste(self._unread)
        self._paste_last_flowed = None
        self._unread = ""

    def _report_pasted_so_far(self) -> None:
        """All but what may be the first part of the end mark."""
        pasted, escape, rest = self._unread.rpartition(_ESC)
        if not escape or not _PASTE_END.startswith(escape + rest):
            pasted = self._unread
        self._report_paste(pasted)
        self._unread = self._unread.removeprefix(pasted)

    def _report_paste(self, pasted: str) -> None:
        text, answer_count = re.subn(_ESC + _CURSOR_POSITION.pattern, "", pasted)
        self._names += [CURSOR_ANSWER] * answer_count
        text = text.replace(_CTRL_C, "")
        if text:
            self._names.append(PASTE + text)


def _was_probably_typed(sequence: str, name: str | None) -> bool:
    """Of a whole sequence with a pause in it. The strings, which end in a control character, never were."""
    if name:
        return bool(_BRACKET_AND_SMALL_LETTER.fullmatch(sequence))
    return sequence.isprintable() and not _NEVER_TYPED.match(sequence)
