"""Textual's key events as the names that the table of commands uses."""

from textual.events import Key

_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left", "Z": "shift+tab", "H": "home", "F": "end"}
_STRAGGLER = 2.0  # seconds for which the rest of an escape sequence is expected


class KeyNames:
    """On a slow link an arrow can arrive as Esc, `[`, `B`. Its letter must not run the command on `B`."""

    def __init__(self) -> None:
        self._sequence = ""
        self._since = 0.0

    def of(self, event: Key) -> list[str]:
        char, alt = event.character or "", event.key.startswith("alt+")
        printable = len(char) == 1 and char.isprintable() and char != " "
        sequence, self._sequence = self._sequence * (event.time - self._since < _STRAGGLER), ""
        self._since = event.time
        if char == "[" and sequence == "\x1b":
            self._sequence = "\x1b["
        elif sequence == "\x1b[" and printable:
            self._sequence = sequence if char in "0123456789;?$" else ""
            return [_ARROWS[char]] if char in _ARROWS else []
        elif event.key == "escape":
            self._sequence = "\x1b"
            return ["escape"]
        elif char != "\ufffd":  # stands for a byte that was not UTF-8
            # Esc and a letter in quick succession look like Alt and the letter, which no command uses.
            return ["escape"] * (alt and printable) + [char if printable else event.key]
        return []
