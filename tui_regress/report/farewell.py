"""What stays in the terminal after quitting: a short result, and the command that reproduces it."""

import os
import shlex
from dataclasses import asdict
from pathlib import Path

from tui_regress.base.numbers import figure
from tui_regress.base.text import aligned, counted, printable, shorten
from tui_regress.data.catalogue import SAMPLES
from tui_regress.model import notes
from tui_regress.model.source import Source
from tui_regress.model.state import Document

_MOST_TERMS = 12
_MOST_EXCLUDED = 50


def _near(path: str) -> str:
    """From the working folder, if it is in there."""
    try:
        relative = str(Path(path).relative_to(Path.cwd()))
    except (ValueError, OSError):  # it is elsewhere, or the working folder is gone
        return path
    return os.path.join(os.curdir, relative) if relative.startswith("-") else relative


def _source_arguments(source: Source) -> list[str]:
    if simulation := source.simulation:
        preset = next((name for name, sample in SAMPLES.items() if sample.data == simulation), None)
        if source.is_classroom and not preset:
            return [f"--seed={simulation.seed}"]
        return ["--sample", preset] if preset else ["--simulate", simulation.text]
    if source.kind == "sample":
        return ["--sample", source.name]
    arguments = [_near(source.name) if source.kind == "file" else "-"]
    for flag, value in asdict(source.options).items():
        values = [",".join(map(str, value))] if flag in ("skip", "keep") and value else value
        arguments += [
            f"--{flag}={v}" for v in (values if isinstance(values, tuple | list) else [values]) if v is not None
        ]
    return arguments


def flags_for(doc: Document) -> list[str] | None:
    """None where flags are not enough."""
    edits, source = doc.edits, doc.data.source
    if edits.cells or edits.noise or doc.loss != "squared" or len(edits.excluded) > _MOST_EXCLUDED:
        return None
    excluded = ",".join(map(str, notes.row_changes(doc)["excluded"]))
    formula = " " * doc.formula.text.startswith("-") + doc.formula.text
    flags = [*_source_arguments(source), formula, *["--exclude", excluded] * bool(excluded), *["--robust"] * doc.robust]
    return flags if doc.data.can_be_read_again and all(flag.isprintable() for flag in flags) else None


def command_line(doc: Document, kept_at: Path | None) -> str:
    flags = flags_for(doc) or ([str(kept_at)] if kept_at else None)
    if flags is None:
        return "The edits could not be kept, so no command reproduces this."
    piped = ", with the same data piped in" if doc.data.source.kind in ("pipe", "memory") else ""
    return f"To reproduce this fit{piped}:\n  {printable(shlex.join(['tui-regress', *flags]))}"


def short_result(doc: Document) -> str:
    model = doc.model
    fit, title = model.fit, doc.data.source.title
    lines = [f"{shorten(doc.formula.text, 200)}  on {counted(fit.n, 'row')} of {title}: R² {figure(fit.r_squared, 4)}"]
    terms = [
        (shorten(name, 40), figure(value, 6)) for name, value in zip(model.spec.names, fit.coefficients, strict=True)
    ]
    lines += [f"  {line}" for line in aligned(terms[:_MOST_TERMS], gap=2)]
    lines += [f"  and {len(terms) - _MOST_TERMS} more terms"] * (len(terms) > _MOST_TERMS)
    lines += [f"  ({note})" for note in (*notes.change_notes(doc, model), *notes.fit_notes(model))]
    return "\n".join(map(printable, lines))
