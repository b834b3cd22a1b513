"""The prompt for a file's name, which Tab completes."""

import os
from collections.abc import Callable
from itertools import islice

from tui_regress.state.dialogs import Prompt
from tui_regress.state.state import State

_MOST_ENTRIES_READ = 5000


def path_prompt(title: str, about: str, submit: Callable[[State, str], State], suggestion: str = "") -> Prompt[State]:
    return Prompt(title, about, submit, text=suggestion, complete=_complete_path, text_is_suggestion=True)


def _complete_path(_state: State, text: str, cursor: int) -> tuple[int, list[str]]:
    """Where the name being typed starts, and the names that begin so. Hidden ones need their dot typed."""
    folder, typed = os.path.split(text[:cursor])
    names = []
    try:
        with os.scandir(os.path.expanduser(folder) or os.curdir) as entries:
            for entry in islice(entries, _MOST_ENTRIES_READ):
                is_hidden = entry.name.startswith(".") and not typed
                if entry.name.startswith(typed) and not is_hidden:
                    names.append(entry.name + os.sep if entry.is_dir() else entry.name)
    except (OSError, ValueError):
        return cursor, []
    return cursor - len(typed), sorted(names)
