"""The shape of what `?` says first about a screen."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class PageHelp:
    """Short enough to be read at 80x24 with no scrolling."""

    shows: str
    keys: Mapping[str, str]  # the main few, with what they do
    words: Mapping[str, str]  # that are on the screen, with what they mean
