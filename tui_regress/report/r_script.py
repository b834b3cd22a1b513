"""A script in R that reproduces the fit."""

import math
import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from tui_regress.formula.script_source import r_design
from tui_regress.regression.errors.table import error_kind
from tui_regress.regression.model import Model
from tui_regress.regression.results import least_independent_share
from tui_regress.report import script_parts
from tui_regress.report.summary import Summary

_DEFAULT_TOLERANCE = 1e-7  # of `lm`
_TOLERANCE_MARGIN = 10
_DOTS = re.compile(r"\.|\.\.\.|\.\.\d+")  # in R these mean other columns or arguments, even between backticks


def r_script(summary: Summary, data_file: Path | None) -> str:
    script_parts.check_there_is_a_fit(summary)
    model = summary.model
    new_names = _new_names(model.formula.columns)
    design = r_design(model.spec, new_names)
    names = [new_names.get(name, name) for name in model.formula.columns]
    arguments = [design.formula, "data = d", *_tolerance_arguments(model)]
    if _needs_unusable_rows(model):
        usable = _unused_name("usable", names)
        names.append(usable)
        arguments.append(f"subset = {usable} == 1")
    lines = [
        *script_parts.opening_comments(summary),
        "",
        f"d <- read.csv({_data_source(model, data_file)}, row.names = 1)",
        f"names(d) <- {_strings(names)}",
        *_preparing_lines(model, new_names),
        "",
        *design.setup,
        f"m <- lm({', '.join(arguments)})",
        "print(summary(m))",
        "print(coef(m), digits = 12)",
    ]
    error_lines = error_kind(model.request).r_lines
    if error_lines:
        lines += ["", *error_lines]
    return "\n".join(lines) + "\n"


def r_data(model: Model) -> Iterator[bytes]:
    return script_parts.script_data(model, with_unusable_rows=_needs_unusable_rows(model))


def _needs_unusable_rows(model: Model) -> bool:
    """A row that lacks one value still shapes the curves in its other values."""
    return model.spec.usable is not None and r_design(model.spec, {}).needs_all_rows


def _data_source(model: Model, data_file: Path | None) -> str:
    if data_file:
        return _string(os.path.abspath(data_file))  # an R script has no portable way to find its own folder
    return f'text = "\n{script_parts.as_text(r_data(model))}"'


def _preparing_lines(model: Model, new_names: dict[str, str]) -> list[str]:
    """These turn codes into factors and drop the excluded rows."""
    lines = []
    for name, new_name in new_names.items():
        lines.append(script_parts.comment(f"{new_name} is the column {name!r}, a name that R cannot use"))
    for column in script_parts.text_columns(model):
        cells = f"d[[{_string(new_names.get(column.name, column.name))}]]"
        levels = f"levels = 1:{len(column.levels)}, labels = {_strings(column.levels)}"
        lines.append(f"{cells} <- factor({cells} + 1, {levels})")
    excluded = model.request.edited_rows.excluded
    if excluded:
        lines.append(f"excluded <- c({', '.join(map(str, excluded))})")
        lines.append("d <- d[!as.numeric(rownames(d)) %in% excluded, , drop = FALSE]")
    return lines


def _new_names(names: tuple[str, ...]) -> dict[str, str]:
    """For the columns whose names cannot stand in an R formula."""
    new_names = {}
    for number, name in enumerate(names, start=1):
        if _DOTS.fullmatch(name) or not name.isprintable():
            new_names[name] = _unused_name(f"column{number}", names)
    return new_names


def _unused_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _tolerance_arguments(model: Model) -> list[str]:
    """R's default would drop columns, such as timestamps, that the fit here keeps."""
    share = least_independent_share(model)
    if share > _TOLERANCE_MARGIN * _DEFAULT_TOLERANCE:
        return []
    return [f"tol = 1e{math.floor(math.log10(share / _TOLERANCE_MARGIN))}"]


def _strings(texts: Iterable[str]) -> str:
    return f"c({', '.join(map(_string, texts))})"


def _string(text: str) -> str:
    return '"' + "".join(map(_escaped, text)) + '"'


def _escaped(char: str) -> str:
    if char in '\\"':
        return f"\\{char}"
    if char == "\0":  # which no string in R can hold
        return "<NUL>"
    return char if char.isprintable() else f"\\U{{{ord(char):x}}}"
