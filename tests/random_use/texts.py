"""What a user might type into each prompt: mostly plausible for the table at hand, and sometimes not."""

import math
import os
from typing import NamedTuple

from tui_regress.base.numbers import date_text
from tui_regress.data.table import TextColumn
from tui_regress.formula.terms import quoted
from tui_regress.report.kinds import KINDS

ODD_TEXTS = [
    "",
    " ",
    "NA",
    "-",
    "?",
    "1,5",
    "1e400",
    "NaN",
    "-Inf",
    "²",
    "١٢",
    "世界",
    "e\u0301\x1b[2J",
    "\0",
    "9" * 400,
]
USUAL_NUMBERS = ["0", "1", "-1", "2.5", "−3", "17"]
ANY_NUMBERS = [*USUAL_NUMBERS * 2, "1e-12", "1e12", "1e99", "1e300"]
TERMS = [
    *["{number}"] * 6,
    *["{category}"] * 4,
    "log({number})",
    "sqrt({number})",
    "I({number}^2)",
    "I(1/{number})",
    "I({number} - mean({number}))",
    "I({number} > {value})",
    "poly({number}, 2)",
    "ns({number}, 3)",
    "bs({number}, df = 4)",
    "scale({number})",
    "cut({number}, 3)",
    "factor(round({number}))",
    "lag({number})",
    "lag({category}, 2)",
    "offset({number})",
    "{number} * {category}",
    "{number}:{other}",
    "{category}/{number}",
    "row",
]
RESPONSES = [
    *["{number}"] * 4,
    "log({number})",
    "sqrt({number})",
    "lag({number})",
    "scale({number})",
    "I({number} > {value})",
    "I({number}/{other})",
    "I({category} == {level})",
    "as.numeric({category})",
    "{category}",
    "row",
]
CONDITIONS = [
    "{number} > {value}",
    "{number} <= {value}",
    "{number} != {value}",
    "{number} == {value}",
    "{number} > median({number})",
    "abs(scale({number})) < 1.5",
    "{category} != {level}",
    "{category} %in% c({level})",
    "!is.na({other})",
    "lag({number}) < {value}",
    "row %% 5 != 0",
    "row < 9",
    "{number} >",
]
WEIGHTS = [
    "{number}",
    "abs({number})",
    "abs({number}) + 1",
    "1/{number}^2",
    "exp(scale({number}))",
    "lag(abs({number}))",
    "ifelse({category} == {level}, 2, 1)",
    "as.numeric({number} > {value})",
    "row",
    "0 * row",
]
SIMULATIONS = [
    "n=30 beta=1,2 sigma=3",
    "n=3 beta=0,0 sigma=0",
    "n=40 beta=3,1.5,-2 mean=10,5 sd=2,0 sigma=2 seed=5",
    "n=25 beta=1e12,1e-9,1,1 x=even",
    "n=1 beta=1",
    "n=-4 beta=",
]
TYPED_LINES = ["{}", "{}", "{}", "Ada {}", "世界 2: {}", "e\u0301\x1b[2J {}", "{} 5", "1,5 {}", "7", "a b"]
EXPORT_TITLES = {kind.label for kind in KINDS.values()} | {"Your answers"}


class Blanks(NamedTuple):
    """For the gaps in a template."""

    number: str  # a column
    value: str  # of that column
    other: str  # another column of numbers
    category: str
    level: str


def text_for(prompt, state, chance, numbers):
    if chance.random() < 0.1:
        return chance.choice(ODD_TEXTS)
    title = prompt.title
    if title == "Formula":
        return formula(state, chance)
    if title == "Filter":
        return condition(state, chance)
    if title == "Weights":
        return weights(state, chance)
    if title == "Simulate":
        return chance.choice(SIMULATIONS)
    if title == "New table":
        return chance.choice(["x, y", "span,height", "a b,世界,y", "y", "x,x"])
    if title == "Open a file" or prompt.about.startswith("A file of new rows"):
        return chance.choice([*sorted(os.listdir()), "none.csv"])
    if title in EXPORT_TITLES:
        return chance.choice([prompt.text, prompt.text, "out.json", "out.svg", "no/such/folder.png", "."])
    if prompt.submit_lines or title.startswith("Correct"):
        return _typed_lines(state, chance, numbers)
    return _values(prompt, state, chance, numbers)


def formula(state, chance):
    terms = [_filled(TERMS, state, chance) for _ in range(chance.choice([1, 1, 2, 2, 3]))]
    response = state.request.formula.response.label if chance.random() < 0.6 else _filled(RESPONSES, state, chance)
    ending = chance.choice(["", "", "", "", " - 1", " | {}", " | {}", " | {} + {}", " | {}^{}"])
    groups = [_blanks(state, chance).category for _ in range(2)]
    return f"{response} ~ {' + '.join(terms)}{ending.format(*groups)}"


def condition(state, chance):
    parts = [_filled(CONDITIONS, state, chance) for _ in range(chance.choice([1, 1, 2]))]
    return chance.choice([" & ", " | "]).join(parts)


def weights(state, chance):
    return _filled(WEIGHTS, state, chance)


def _filled(templates, state, chance):
    return chance.choice(templates).format(**_blanks(state, chance)._asdict())


def _blanks(state, chance):
    columns = [column for column in state.request.table.columns if not column.fault]
    numbers = [column for column in columns if column.kind != "text"] or columns
    number = chance.choice(numbers)
    category = chance.choice([column for column in columns if column.kind == "text"] or columns)
    return Blanks(
        number=quoted(number.name),
        value=_in_formula(number, chance),
        other=quoted(chance.choice(numbers).name),
        category=quoted(category.name),
        level=_in_formula(category, chance),
    )


def _in_formula(column, chance):
    cell = _some_cell(column, chance)
    return cell if column.kind == "number" else repr(cell)


def _some_cell(column, chance):
    value = float(chance.choice(column.values)) if len(column) else math.nan
    if math.isnan(value):
        return "NA"
    if isinstance(column, TextColumn):
        return column.levels[int(value)]
    return date_text(value) if column.kind == "date" else repr(value).removesuffix(".0")


def _values(prompt, state, chance, numbers):
    """One or two: of the column that the prompt names, of another, or of none."""
    columns = [column for column in state.request.table.columns if not column.fault]
    named = [column for column in columns if column.name in f"{prompt.title} {prompt.about}".split()]
    pool = [*numbers, *(_some_cell(chance.choice(named or columns), chance) for _ in numbers)]
    count = 2 if len(prompt.text.split()) == 2 and chance.random() < 0.8 else 1
    return " ".join(chance.choices(pool, k=count))


def _typed_lines(state, chance, numbers):
    count = len(state.request.data.source.typed.columns)
    separator = chance.choice([" ", " ", "\t", ";", ","])

    def line():
        values = chance.choices([*USUAL_NUMBERS * 3, *numbers, "NA"], k=count)
        return chance.choice(TYPED_LINES).format(separator.join(values))

    return "\n".join(line() for _ in range(chance.choice([1, 1, 6])))
