"""The names that the table of commands gives to the characters and escape sequences that keys send."""

import re
import sys

_CHARACTER_NAMES = {"\r": "enter", "\t": "tab", " ": "space", "\x1b": "escape", "\x7f": "backspace", "\b": "backspace"}
_UNDECODABLE = "\ufffd"  # stands for a byte that was not UTF-8

_NAMES_BY_LETTER = {
    "A": "up",
    "B": "down",
    "C": "right",
    "D": "left",
    "H": "home",
    "F": "end",
    "P": "f1",
    "Q": "f2",
    "S": "f4",
}
_NAMES_BY_NUMBER = {1: "home", 2: "insert", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end"}
_FIXED_SEQUENCES = {
    "[Z": "shift+tab",
    "OM": "enter",  # on the keypad
    # As rxvt sends them:
    "[a": "shift+up",
    "[b": "shift+down",
    "[c": "shift+right",
    "[d": "shift+left",
}
_MODIFIER_BITS = {"alt": 2, "ctrl": 4, "meta": 8, "shift": 1}

_LETTER_KEY = re.compile(r"[\[O](?:1;(?P<modifiers>\d{1,3}))?(?P<letter>[A-Z])")
_NUMBERED_KEY = re.compile(r"\[(?P<number>\d)(?:;(?P<modifiers>\d{1,3}))?~")
_KITTY_KEY = re.compile(r"\[(?P<code>9|13|27|\d{2,7}(?=;))(?:;(?P<modifiers>\d{1,3}))?u")
_XTERM_MODIFIED_KEY = re.compile(r"\[27;(?P<modifiers>\d{1,3});(?P<code>\d{1,7})~")


def name_of_character(character: str) -> str | None:
    """None if no key of ours sends it."""
    if character in _CHARACTER_NAMES:
        return _CHARACTER_NAMES[character]
    if "\x01" <= character <= "\x1a":
        return "ctrl+" + chr(ord("a") + ord(character) - 1)
    if character.isprintable() and character != _UNDECODABLE:
        return character
    return None


def name_of_sequence(sequence: str) -> str | None:
    """`sequence` is what follows the Esc. None if no key of ours sends it."""
    if sequence in _FIXED_SEQUENCES:
        return _FIXED_SEQUENCES[sequence]
    if match := _LETTER_KEY.fullmatch(sequence):
        return _with_modifiers(_NAMES_BY_LETTER.get(match["letter"]), match["modifiers"])
    if match := _NUMBERED_KEY.fullmatch(sequence):
        return _with_modifiers(_NAMES_BY_NUMBER.get(int(match["number"])), match["modifiers"])
    match = _KITTY_KEY.fullmatch(sequence) or _XTERM_MODIFIED_KEY.fullmatch(sequence)
    if match and int(match["code"]) <= sys.maxunicode:
        return _with_modifiers(name_of_character(chr(int(match["code"]))), match["modifiers"])
    return None


def _with_modifiers(name: str | None, parameter: str | None) -> str | None:
    """The parameter is one more than the sum of the modifiers' bits."""
    if name is None:
        return None
    bits = max(int(parameter or 1) - 1, 0)
    modifiers = [modifier for modifier, bit in _MODIFIER_BITS.items() if bits & bit]
    return "+".join([*modifiers, name])
