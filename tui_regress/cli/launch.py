"""Loads the data, then prints a report or opens the app. Each imports only what it needs."""

import gc
import os
import shutil
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import import_module

import numpy as np

from tui_regress.base.errors import InputError
from tui_regress.base.glyphs import in_ascii
from tui_regress.base.look import Look, has_screen, terminal_look
from tui_regress.base.progress import watched_by
from tui_regress.base.text import listed, printable
from tui_regress.cli.start import Flags, first_state
from tui_regress.model.state import State

_SLOW = 0.7  # seconds, after which a load shows its progress


@contextmanager
def _showing_progress(label: str, wanted: bool) -> Iterator[None]:
    started, shown = time.monotonic(), ""

    def show(fraction: float) -> None:
        nonlocal shown
        line = f"{label}... {f'{fraction:.0%}' if fraction else ''}  (Ctrl+C cancels)"
        if wanted and line != shown and time.monotonic() - started > _SLOW:
            print(f"\r\x1b[K{(shown := line)}", end="", file=sys.stderr, flush=True)

    try:
        with watched_by(show):
            yield
    finally:
        print("\r\x1b[K" * bool(shown), end="", file=sys.stderr, flush=True)


def _write(pieces: Iterable[bytes], look: Look) -> None:
    if sys.stdout is None:
        raise InputError("standard output is closed")
    for piece in pieces:
        sys.stdout.buffer.write(in_ascii(piece.decode()).encode() if look.glyphs == "ascii" else piece)
    sys.stdout.buffer.flush()


def _loosely(term: str) -> str:
    return term.replace("`", "").replace(" ", "").casefold()


def _fragile_columns(state: State, terms: tuple[str, ...]) -> list[int]:
    spec = state.doc.model.spec
    names = list(map(_loosely, spec.names))
    if "" in terms:
        return [j for j, term in enumerate(spec.term_of) if term >= 0]
    for term in terms:
        if _loosely(term) not in names:
            raise InputError(f"--fragility: the model has no term {term!r}; it has {listed(spec.names)}")
    return [names.index(_loosely(term)) for term in terms]


def _report(state: State, flags: Flags, look: Look, progress: bool) -> None:
    from tui_regress.exports import content
    from tui_regress.model.notes import change_notes
    from tui_regress.model.sensitivity import sensitivity
    from tui_regress.report.summary import Summary

    state = replace(state, size=tuple(shutil.get_terminal_size()))  # type: ignore[arg-type]
    coloured = has_screen() or (os.environ.get("FORCE_COLOR") and not os.environ.get("NO_COLOR"))
    with _showing_progress("Fitting", progress), np.errstate(all="ignore"):
        doc = state.doc
        fragile = tuple(sensitivity(doc.model, j, doc.robust) for j in _fragile_columns(state, flags.fragility))
        pieces = content(
            flags.report or "text", state, Summary(doc, fragile), look if coloured else look._replace(depth=0)
        )
    if flags.report == "rows":  # CSV has no place for notes
        for note in change_notes(doc, doc.model):
            line = f"note: {printable(note)}"
            print(in_ascii(line) if look.glyphs == "ascii" else line, file=sys.stderr)
    # A file gets names as they are, whatever the locale; only a terminal needs the stand-ins.
    _write(pieces, look if flags.ascii_only or os.isatty(1) or flags.report in (None, "text", "plot") else Look())


def _explore(state: State, flags: Flags, look: Look) -> int:
    from tui_regress.ui.run import run

    if flags.lesson:
        from tui_regress.commands import lesson
        from tui_regress.model import kept

        step = kept.lesson_step()
        state = lesson.go_to(step, state).saying("Resumed where you left off; J jumps to any step." * bool(step))
    gc.freeze()
    nothing_chosen = (
        state.own_work.doc.data.source.is_classroom and len(sys.argv) == 1 + flags.lesson + flags.ascii_only
    )
    ending = run(state, look, keep_untouched=not (nothing_chosen or state.doc.data.has_changed))
    with suppress(OSError):  # the terminal may be gone
        words = f"{ending.words}\n" * bool(ending.words)
        os.write(
            2 if ending.status else 1, (in_ascii(words) if look.glyphs == "ascii" else words).encode(errors="replace")
        )
    return ending.status


def launch(flags: Flags) -> int:
    # --fragility may have no term, so it can have taken the file or the formula for one.
    taken = tuple(term for term in flags.fragility if "~" in term or os.path.isfile(term))
    flags = flags._replace(words=flags.words + taken, fragility=tuple("" if t in taken else t for t in flags.fragility))
    if flags.fragility and flags.report in ("rows", "plot"):
        raise InputError("--fragility goes with --report text, markdown or json")
    look, interactive = terminal_look(flags.ascii_only), has_screen() and not flags.report and not flags.fragility
    if flags.lesson and not interactive:
        raise InputError("the lesson needs a terminal")
    # Libraries load while the file is read and parsed, which needs the interpreter little.
    wanted = ["polars"] * any(map(os.path.isfile, flags.words)) + ["scipy.special"] * (not interactive)
    loader = threading.Thread(target=lambda: list(map(import_module, wanted)))
    loader.start()
    progress = os.isatty(2) and os.environ.get("TERM") != "dumb"
    try:
        with _showing_progress("Reading", progress):
            state = first_state(flags)
    finally:
        loader.join()
    if interactive:
        return _explore(state, flags, look)
    _report(state, flags, look, progress)
    return 0
