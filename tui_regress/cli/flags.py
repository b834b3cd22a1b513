"""What was asked for on the command line, sorted out and checked."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_type_hints

from msgspec import Struct

from tui_regress.base.errors import InputError
from tui_regress.base.terminal_style import Theme
from tui_regress.cli.number_lists import parse_numbers
from tui_regress.files.options import ReadOptions
from tui_regress.regression.comparison import MOST_TRIED
from tui_regress.regression.options import ModelOptions
from tui_regress.report.kinds import FIGURE, KINDS, SIDE_BY_SIDE_KINDS, check_ending
from tui_regress.storage.first_state import FormulaChoice
from tui_regress.storage.opening import is_lesson_path

EVERY_SLOPE = ""  # the term of a `--fragility` that names none


class Flags(Struct, frozen=True):
    file: str | None
    read_options: ReadOptions
    sample: str | None
    simulate: str | None
    new: str | None
    seed: int | None
    resume: bool
    choice: FormulaChoice
    exclude: tuple[int, ...]
    model_options: ModelOptions
    report: str | None
    figure: str | None
    picture: str | None
    fragility: tuple[str, ...]
    means: str | None
    predict: str | None
    further_formulas: tuple[str, ...]  # after that of `choice`
    shared_rows: bool
    lesson: bool
    lesson_file: str | None
    lesson_template: bool
    ascii_only: bool
    theme: Theme | None

    @property
    def asks_for_report(self) -> bool:
        return bool(self.report or self.fragility) or self.means is not None or self.predict is not None

    @property
    def data_sources(self) -> list[str]:
        """Each way in which data was asked for, as a message names it."""
        sources = []
        if self.sample is not None:
            sources.append("--sample")
        if self.simulate is not None:
            sources.append("--simulate")
        if self.new is not None:
            sources.append("--new")
        if self.seed is not None and not sources:  # alone, it asks for the classroom
            sources.append("--seed")
        if self.file:
            sources.append("a file")
        elif self.resume:
            sources.append("--resume")
        return sources


def flags_from(given: Mapping[str, Any]) -> Flags:
    """`given` holds click's value for each parameter."""
    # The term of --fragility is optional, so click can have taken the file or the formula for it.
    mistaken = [term for term in given["fragility"] if "~" in term or os.path.isfile(term)]
    file, formulas = _file_and_formulas([*given["words"], *mistaken])
    lesson_file = file if file and is_lesson_path(file) else None
    flags = Flags(
        file=None if lesson_file else file,
        read_options=_read_options(given),
        sample=given["sample"],
        simulate=given["simulate"],
        new=given["new"],
        seed=given["seed"],
        resume=given["resume"],
        choice=FormulaChoice(formula=formulas[0] if formulas else None, y=given["y"], xs=given["xs"]),
        exclude=parse_numbers(given["exclude"], "--exclude"),
        model_options=ModelOptions(
            where=given["where"],
            weights=given["weights"],
            errors=given["errors"],
            robust=given["robust"],
            cluster=given["cluster"],
            lags=given["lags"],
        ),
        report=given["report"],
        figure=given["figure"],
        picture=given["picture"],
        fragility=tuple(EVERY_SLOPE if term in mistaken else term for term in given["fragility"]),
        means=given["means"],
        predict=given["predict"],
        further_formulas=tuple(formulas[1:]),
        shared_rows=given["shared_rows"],
        lesson=given["lesson"] or lesson_file is not None,
        lesson_file=lesson_file,
        lesson_template=given["lesson_template"],
        ascii_only=given["ascii_only"],
        theme=given["theme"],
    )
    _check(flags)
    return flags


def _file_and_formulas(words: list[str]) -> tuple[str | None, list[str]]:
    formulas = [word for word in words if "~" in word[1:] and not os.path.exists(word)]
    files = [word for word in words if word not in formulas]
    if len(files) > 1:
        raise InputError('give one file, and each formula in quotes: tui-regress data.csv "y ~ x"')
    file = files[0] if files else None
    return file, formulas


def _read_options(given: Mapping[str, Any]) -> ReadOptions:
    """Each field has a flag of the same name. One that holds whole numbers takes lists such as `6,16,20-25`."""
    values = {}
    for name, field_type in get_type_hints(ReadOptions).items():
        values[name] = given[name]
        if field_type == tuple[int, ...]:
            values[name] = parse_numbers(given[name], "--" + name.replace("_", "-"))
    return ReadOptions(**values)


def _check(flags: Flags) -> None:
    _check_report(flags)
    if flags.figure is not None:
        check_ending(FIGURE, Path(flags.figure))
    elif flags.picture is not None:
        raise InputError("--picture goes with --figure FILE")
    if flags.lesson_file and (flags.data_sources or flags.choice):
        raise InputError("a lesson names its own data and model: give its file alone")
    if len(flags.data_sources) > 1:
        raise InputError(f"give {' or '.join(flags.data_sources)}, not both")
    if flags.choice.formula and (flags.choice.y or flags.choice.xs):
        raise InputError("give a formula, or -y and -x, not both")


def _check_report(flags: Flags) -> None:
    additions = []
    if flags.fragility:
        additions.append("--fragility")
    if flags.means is not None:
        additions.append("--means")
    if additions and flags.report and not KINDS[flags.report].shows_fragility:
        kinds = [name for name, kind in KINDS.items() if kind.shows_fragility]
        raise InputError(f"{additions[0]} goes with --report {_alternatives(kinds)}")
    if flags.predict is not None:
        if additions or flags.report:
            raise InputError(f"give --predict or {additions[0] if additions else '--report'}, not both")
        additions.append("--predict")
    if not flags.further_formulas:
        if flags.shared_rows:
            raise InputError("--shared-rows goes with several formulas")
        return
    if additions:
        raise InputError(f"{additions[0]} goes with one formula")
    if flags.report and flags.report not in SIDE_BY_SIDE_KINDS:
        raise InputError(f"several formulas go with --report {_alternatives(list(SIDE_BY_SIDE_KINDS))}")
    if len(flags.further_formulas) >= MOST_TRIED:
        raise InputError(f"at most {MOST_TRIED} formulas can be set side by side")


def _alternatives(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} or {names[-1]}"
