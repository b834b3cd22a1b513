"""The shape of what `?` says first about a screen."""

from collections.abc import Mapping

from msgspec import Struct


class PageHelp(Struct, frozen=True, kw_only=True):
    """Short enough to be read at 80x24 with no scrolling."""

    shows: str
    keys: Mapping[str, str]  # the main few, with what they do
    words: Mapping[str, str]  # that are on the screen, with what they mean
