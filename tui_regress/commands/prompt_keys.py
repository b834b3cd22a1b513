"""Editing the text of a prompt."""

import os

from tui_regress.base.records import replace
from tui_regress.state.dialogs import Prompt
from tui_regress.state.state import State

_LONGEST_TEXT = 100_000


def with_word_completed(state: State, prompt: Prompt[State]) -> Prompt[State]:
    """As far as all the candidates agree; if that adds nothing, with the first of them."""
    if prompt.complete is None:
        return prompt
    start, words = prompt.complete(state, prompt.text, prompt.cursor)
    if not words:
        return prompt
    shared = os.path.commonprefix(words)  # noqa: RUF071 (letters are what is meant)
    word = shared if len(shared) > prompt.cursor - start else words[0]
    return _with_text(prompt, prompt.text[:start] + word, prompt.text[prompt.cursor :])


def with_text_typed(prompt: Prompt[State], typed: str) -> Prompt[State]:
    before = "" if prompt.text_is_suggestion else prompt.text[: prompt.cursor]
    return _with_text(prompt, (before + typed)[:_LONGEST_TEXT], prompt.text[prompt.cursor :])


def with_editing_key(prompt: Prompt[State], key: str) -> Prompt[State]:
    before = prompt.text[: prompt.cursor]
    after = prompt.text[prompt.cursor :]
    match key:
        case "left":
            return _with_text(prompt, before[:-1], before[-1:] + after)
        case "right":
            return _with_text(prompt, before + after[:1], after[1:])
        case "home" | "ctrl+a" | "up":
            return _with_text(prompt, "", prompt.text)
        case "end" | "ctrl+e" | "down":
            return _with_text(prompt, prompt.text, "")
        case "backspace" if prompt.text_is_suggestion:
            return _with_text(prompt, "", after)
        case "delete":
            return _with_text(prompt, before, after[1:])
        case "ctrl+k":
            return _with_text(prompt, before, "")
    return _with_text(prompt, after_deleting(before, key), after)


def after_deleting(before_cursor: str, key: str) -> str:
    """What a key that deletes backwards leaves. Any other key leaves it all."""
    match key:
        case "backspace":
            return before_cursor[:-1]
        case "ctrl+u":
            return ""
        case "ctrl+w":
            return before_cursor[: before_cursor.rstrip().rfind(" ") + 1]
    return before_cursor


def _with_text(prompt: Prompt[State], before_cursor: str, after_cursor: str) -> Prompt[State]:
    return replace(prompt, text=before_cursor + after_cursor, cursor_from_end=len(after_cursor))
