"""Completing a path in a prompt."""

import os
from itertools import islice

from tui_regress.state.state import State

_MOST_ENTRIES_READ = 5000


def complete_path(_state: State, text: str, cursor: int) -> tuple[int, list[str]]:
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
