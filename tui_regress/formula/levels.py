"""The levels of a category. Each row of a category holds a number, and these classes order and name those numbers."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence

from tui_regress.base.cache import cached
from tui_regress.data.table import TextColumn
from tui_regress.formula.dates import date_text
from tui_regress.formula.learned import Knowledge
from tui_regress.formula.spelling import exact_number, rounded_number


class Levels(ABC):
    @abstractmethod
    def names(self, values: Sequence[float], knowledge: Knowledge) -> tuple[str, ...]: ...

    def ordered(self, values: Collection[float]) -> tuple[float, ...]:
        """The given values with the baseline first."""
        return tuple(sorted(values))

    def count(self) -> int | None:
        """How many levels there can be. None if only the rows can tell."""
        return None

    def by_name(self) -> Mapping[str, float] | None:
        """The value of every level, in order. None if only the rows can tell."""
        return None

    def values_of(self, names: Sequence[str]) -> Mapping[str, float] | None:
        """As `by_name`, but it may leave out the levels that are not among these."""
        return self.by_name()


class TextLevels(Levels):
    """A text column, whose values are positions in its own list of levels."""

    def __init__(self, column: TextColumn) -> None:
        self.column = column

    def names(self, values: Sequence[float], knowledge: Knowledge) -> tuple[str, ...]:
        return tuple(self.column.levels[int(value)] for value in values)

    def count(self) -> int:
        return self.column.level_count

    def by_name(self) -> Mapping[str, float]:
        return _positions_of_levels(self.column)

    def values_of(self, names: Sequence[str]) -> Mapping[str, float]:
        return {name: float(position) for name, position in self.column.positions_of(names).items()}


@cached(keep=2)
def _positions_of_levels(column: TextColumn) -> Mapping[str, float]:
    """A condition is read again at every key."""
    return {name: float(position) for position, name in enumerate(column.levels)}


class NumberLevels(Levels):
    """Numbers or dates, each of which is a level."""

    def __init__(self, are_dates: bool) -> None:
        self.are_dates = are_dates

    def names(self, values: Sequence[float], knowledge: Knowledge) -> tuple[str, ...]:
        names = tuple(map(self._name, values))
        if len(set(names)) < len(names):
            return tuple(map(exact_number, values))
        return names

    def _name(self, value: float) -> str:
        as_date = date_text(value) if self.are_dates else None
        return as_date or rounded_number(value)


class ListedLevels(Levels):
    """Levels whose names, values and order the formula settles."""

    def __init__(self, values_by_name: Mapping[str, float]) -> None:
        self._values_by_name = values_by_name

    @classmethod
    def numbered(cls, names: Sequence[str]) -> "ListedLevels":
        """Levels whose values are 0, 1, 2 and so on."""
        return cls({name: float(position) for position, name in enumerate(names)})

    def names(self, values: Sequence[float], knowledge: Knowledge) -> tuple[str, ...]:
        names_by_value = {value: name for name, value in self._values_by_name.items()}
        return tuple(names_by_value[value] for value in values)

    def ordered(self, values: Collection[float]) -> tuple[float, ...]:
        return tuple(value for value in self._values_by_name.values() if value in values)

    def count(self) -> int:
        return len(self._values_by_name)

    def by_name(self) -> Mapping[str, float]:
        return self._values_by_name


class LearnedLevels(Levels):
    """Levels whose values are 0, 1, 2 and so on, and whose names the call with the given text learns."""

    def __init__(self, call_text: str, count: int) -> None:
        self._call_text = call_text
        self._count = count

    def names(self, values: Sequence[float], knowledge: Knowledge) -> tuple[str, ...]:
        names = knowledge[self._call_text].level_names
        return tuple(names[int(value)] for value in values)

    def count(self) -> int:
        return self._count


class Rebased(Levels):
    """Other levels, with one of them moved to the front."""

    def __init__(self, levels: Levels, baseline: float) -> None:
        self.original: Levels = levels.original if isinstance(levels, Rebased) else levels
        self._levels = levels
        self._baseline = baseline

    def names(self, values: Sequence[float], knowledge: Knowledge) -> tuple[str, ...]:
        return self._levels.names(values, knowledge)

    def ordered(self, values: Collection[float]) -> tuple[float, ...]:
        return tuple(sorted(self._levels.ordered(values), key=lambda value: value != self._baseline))

    def count(self) -> int | None:
        return self._levels.count()

    def by_name(self) -> Mapping[str, float] | None:
        known = self._levels.by_name()
        if known is None:
            return None
        return dict(sorted(known.items(), key=lambda level: level[1] != self._baseline))


LOGICAL_LEVELS = ListedLevels.numbered(["FALSE", "TRUE"])


def number_levels(levels: Levels) -> NumberLevels | None:
    """If the levels are just the numbers or dates in the rows, in whatever order."""
    original = levels.original if isinstance(levels, Rebased) else levels
    return original if isinstance(original, NumberLevels) else None
