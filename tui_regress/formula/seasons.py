"""The seasons of a date: categories that come round again, and so can stand beside a trend in it."""

from msgspec import Struct

from tui_regress.formula.terms import Variable, quoted


class Season(Struct, frozen=True):
    function: str
    title: str
    days: float  # the length of one level, at its longest

    def written(self, column: str) -> str:
        return f"factor({self.function}({quoted(column)}))"


MONTH = Season("month", "Month of the year", days=31)
WEEKDAY = Season("weekday", "Day of the week", days=1)
HOUR = Season("hour", "Hour of the day", days=1 / 24)


def season_of(variable: Variable) -> Season | None:
    for season in (MONTH, WEEKDAY, HOUR):
        if len(variable.columns) == 1 and variable.label == season.written(variable.columns[0]):
            return season
    return None
