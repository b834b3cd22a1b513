"""Records are msgspec's structs, which are far quicker than dataclasses to define, copy and compare."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from dataclasses import replace  # mypy checks the names and types of the changes for this one only
else:
    from msgspec.structs import replace

__all__ = ["KeyedRecord", "replace"]


class KeyedRecord(Struct, frozen=True, eq=False):
    """A record that is compared and hashed by its `key`, since its other fields follow from that."""

    @property
    def key(self) -> Hashable:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.key == other.key

    def __ne__(self, other: object) -> bool:
        """A struct's own would not ask `__eq__`."""
        return not self == other

    def __hash__(self) -> int:
        return hash(self.key)
