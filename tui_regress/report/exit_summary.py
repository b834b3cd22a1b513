"""What stays in the terminal after quitting: a short result, and the commands that reproduce or resume it."""

import os
from pathlib import Path

from msgspec.structs import fields

from tui_regress.base.numbers import figure
from tui_regress.base.text import aligned, counted, printable, shorten
from tui_regress.data.catalogue import SAMPLES
from tui_regress.data.simulate import Simulation
from tui_regress.files.options import ReadOptions
from tui_regress.files.source import Source
from tui_regress.regression.errors.table import error_kind
from tui_regress.regression.request import ModelRequest
from tui_regress.regression.results import estimates, model_result
from tui_regress.report.model_notes import notes_naming_errors
from tui_regress.report.shell_quoting import can_be_quoted, command_text
from tui_regress.state.changes import CHANGES_WITHOUT_FLAGS, Change, changes_in
from tui_regress.state.document import Document
from tui_regress.storage.loading import STANDARD_INPUT

_PROGRAM = "tui-regress"
_MOST_TERMS = 12
_MOST_EXCLUDED_BY_FLAG = 50
_LONGEST_FORMULA = 200
_LONGEST_TERM = 40


def short_result(doc: Document) -> str:
    model = doc.model
    whole = model_result(model)
    formula = shorten(model.formula.text, _LONGEST_FORMULA)
    title = doc.request.data.source.title
    lines = [f"{formula}  on {counted(whole.n, 'row')} of {title}: R² {figure(whole.r_squared, 4)}"]
    terms = [(shorten(estimate.name, _LONGEST_TERM), figure(estimate.value, 6)) for estimate in estimates(model)]
    lines += [f"  {line}" for line in aligned(terms[:_MOST_TERMS], gap=2)]
    if len(terms) > _MOST_TERMS:
        lines.append(f"  and {len(terms) - _MOST_TERMS} more terms")
    lines += [f"  ({note})" for note in notes_naming_errors(model)]
    return "\n".join(printable(line) for line in lines)


def reproducing_command(doc: Document, autosaved: Path | None) -> str:
    """A sentence and a command: flags where they are enough, and otherwise the name of the autosaved copy."""
    arguments = _arguments_for(doc)
    if arguments is None:
        if autosaved is None:
            return "The edits could not be kept, so no command reproduces this."
        arguments = [str(autosaved)]
    command = printable(command_text([_PROGRAM, *arguments]))
    if doc.request.data.source.must_be_piped_again:
        return f"To reproduce this fit, with the same data piped in:\n  {command}"
    if Change.TYPED in changes_in(doc):
        return f"The typed rows are kept in this copy. To go on with them:\n  {command}"
    return f"To reproduce this fit:\n  {command}"


def resume_command(doc: Document) -> str:
    """A sentence and the command that brings back the autosaved copy."""
    command = f"{_PROGRAM} --resume"
    if not doc.request.data.source.must_be_piped_again:
        return f"Your work is kept: {command}"
    return (
        "Your work is kept, but the data is not. Pipe the same data in again, with COMMAND being what prints it:\n"
        f"  COMMAND | {command}"
    )


def _arguments_for(doc: Document) -> list[str] | None:
    """None where flags are not enough."""
    request = doc.request
    if changes_in(doc) & CHANGES_WITHOUT_FLAGS or len(request.edits.excluded) > _MOST_EXCLUDED_BY_FLAG:
        return None
    if not request.data.can_be_read_again:
        return None
    arguments = [*_source_arguments(request.data.source), *_model_arguments(request)]
    return arguments if all(can_be_quoted(argument) for argument in arguments) else None


def _model_arguments(request: ModelRequest) -> list[str]:
    formula = request.formula.text
    arguments = [f" {formula}" if formula.startswith("-") else formula]  # the space keeps it from being read as a flag
    excluded = request.edited_rows.excluded
    if excluded:
        arguments += ["--exclude", ",".join(map(str, excluded))]
    if request.where:
        arguments.append(f"--where={request.where.text}")
    if request.weights:
        arguments.append(f"--weights={request.weights.text}")
    return [*arguments, *error_kind(request).flags(request.errors)]


def _source_arguments(source: Source) -> list[str]:
    if source.simulation:
        return _simulation_arguments(source.simulation, source.is_classroom)
    if source.typed:
        return [f"--new={','.join(source.typed.columns)}"]
    if source.kind == "sample":
        return ["--sample", source.name]
    path = _short_path(source.name) if source.kind == "file" else STANDARD_INPUT
    return [path, *reading_flags(source.options)]


def _simulation_arguments(simulation: Simulation, is_classroom: bool) -> list[str]:
    for name, sample in SAMPLES.items():
        if sample.data == simulation:
            return ["--sample", name]
    if is_classroom:
        return [f"--seed={simulation.seed}"]
    return ["--simulate", simulation.text]


def reading_flags(options: ReadOptions) -> list[str]:
    """Each field that is not at its default, as the flag of the same name."""
    flags = []
    for field in fields(options):
        flag = "--" + field.name.replace("_", "-")
        value = getattr(options, field.name)
        if value == field.default:
            continue
        if value is True:
            flags.append(flag)
        elif not isinstance(value, tuple | list):
            flags.append(f"{flag}={value}")
        elif value and isinstance(value[0], int):
            flags.append(f"{flag}={','.join(map(str, value))}")
        else:
            flags += [f"{flag}={item}" for item in value]
    return flags


def _short_path(path: str) -> str:
    """From the working folder, if it is in there."""
    try:
        relative = str(Path(path).relative_to(Path.cwd()))
    except (ValueError, OSError):  # it is elsewhere, or the working folder is gone
        return path
    return os.path.join(os.curdir, relative) if relative.startswith("-") else relative
