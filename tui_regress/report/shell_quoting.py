"""Commands written so that they can be pasted into the user's shell."""

import re
import shlex
import sys
from collections.abc import Sequence

# On Windows the shell may be cmd or PowerShell, and double quotes are the only kind that both understand.
_NEEDS_NO_QUOTES_ON_WINDOWS = re.compile(r"[\w\-=./\\:]+")
# What one of them acts on even between double quotes. A backslash at the end would escape the closing quote.
_UNQUOTABLE_ON_WINDOWS = re.compile(r'["“”„%!$`]|\\$|^$')


def can_be_quoted(argument: str, platform: str = sys.platform) -> bool:
    if platform == "win32" and _UNQUOTABLE_ON_WINDOWS.search(argument):
        return False
    return argument.isprintable()


def command_text(arguments: Sequence[str], platform: str = sys.platform) -> str:
    """Each argument must be one that `can_be_quoted`."""
    if platform != "win32":
        return shlex.join(arguments)
    return " ".join(_quoted_for_windows(argument) for argument in arguments)


def _quoted_for_windows(argument: str) -> str:
    return argument if _NEEDS_NO_QUOTES_ON_WINDOWS.fullmatch(argument) else f'"{argument}"'
