"""From the flags to the first state."""

import os
import stat
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tui_regress.base.errors import InputError
from tui_regress.data.simulate import parse_simulation
from tui_regress.files.options import ReadOptions
from tui_regress.model import opening
from tui_regress.model.source import Source, file_source, load, sample_source
from tui_regress.model.state import State


class Flags(NamedTuple):
    words: tuple[str, ...]
    y: str | None
    xs: tuple[str, ...]
    exclude: tuple[str, ...]
    robust: bool
    report: str | None
    fragility: tuple[str, ...]
    sample: str | None
    simulate: str | None
    seed: int | None
    lesson: bool
    resume: bool
    ascii_only: bool
    encoding: str | None
    sheet: str | None
    separator: str | None
    decimal: str | None
    header: int | None
    dates: str | None
    missing: tuple[str, ...]
    skip: tuple[str, ...]
    keep: tuple[str, ...]
    text: tuple[str, ...]
    literal: tuple[str, ...]
    zero: tuple[str, ...]
    century: int | None
    times: str | None
    last: int | None
    member: str | None
    ignore: tuple[str, ...]

    @property
    def read_options(self) -> ReadOptions:
        skip, keep = (tuple(opening.parse_numbers(",".join(getattr(self, f)), f"--{f}")) for f in ("skip", "keep"))
        given = {name: getattr(self, name) for name in ReadOptions.__dataclass_fields__}
        return ReadOptions(**{**given, "skip": skip, "keep": keep})


def _file_and_formula(words: tuple[str, ...]) -> tuple[str | None, str | None]:
    formulas = [word for word in words if "~" in word[1:] and not os.path.exists(word)]
    files = [word for word in words if word not in formulas]
    if len(files) > 1 or len(formulas) > 1:
        raise InputError('give one file and one formula, in quotes: tui-regress data.csv "y ~ x"')
    return next(iter(files), None), next(iter(formulas), None)


def _input_is_piped() -> bool:
    try:
        return not stat.S_ISCHR(os.fstat(0).st_mode)
    except OSError:
        return False


def _built_in(flags: Flags) -> Source:
    if flags.simulate is not None:
        source = Source("simulation", simulation=parse_simulation(flags.simulate))
    else:
        source = sample_source(flags.sample or "classroom")
    if flags.seed is None:
        return source
    if source.simulation is None:
        raise InputError(f"--seed is for simulated data, and {source.title} is not")
    return replace(source, simulation=replace(source.simulation, seed=flags.seed))


def _from_exploration(content: bytes, path: Path, flags: Flags) -> State:
    from tui_regress.model.saved import decode, restore

    saved = decode(content, path)
    source, piped = saved.source, None
    if flags.read_options != ReadOptions():
        source = replace(source, options=flags.read_options)
    if source.kind in ("pipe", "memory") and _input_is_piped():
        source, piped = replace(source, kind="pipe"), opening.read_named("-") or None
    return restore(saved, load(source, piped))


def _resumed(file: str | None, flags: Flags) -> State:
    """The newest exploration; if data is given, the newest of that data."""
    from tui_regress.model import kept
    from tui_regress.model.saved import fingerprint, restore

    if file is None and _input_is_piped() and any(s.source.kind in ("pipe", "memory") for _, s in kept.explorations()):
        file = "-"
    content = opening.read_named(file) if file else b""
    if not file or (file == "-" and not content):
        for path, _ in kept.explorations(strict=True):
            return _from_exploration(path.read_bytes(), path, flags)
        raise InputError("there is no earlier exploration to resume")
    source = file_source(file, flags.read_options)
    earlier = list(kept.explorations())
    named = [found for found in earlier if found[1].source.name == source.name and found[1].source.simulation is None]
    if named and flags.read_options == ReadOptions():
        source = replace(source, options=named[0][1].source.options)
    data = load(source, content)
    same = [found for found in earlier if found[1].fingerprint == fingerprint(data.table)]
    chosen = next(iter(same + named if source.kind == "pipe" else named + same), None)
    for path, saved in kept.explorations(strict=True):  # a damaged copy that is newer may be the one that is meant
        if chosen and path == chosen[0]:
            return restore(saved, data)
    raise InputError(f"there is no earlier exploration of {source.title} to resume")


def first_state(flags: Flags) -> State:
    file, formula = _file_and_formula(flags.words)
    built_in = [f"--{name}" for name in ("sample", "simulate") if getattr(flags, name) is not None]
    built_in = built_in or ["--seed"] * (flags.seed is not None)
    if len(sources := [*built_in, *(["a file"] if file else ["--resume"] * flags.resume)]) > 1:
        raise InputError(f"give {' or '.join(sources)}, not both")
    if formula and (flags.y or flags.xs):
        raise InputError("give a formula, or -y and -x, not both")
    if not sources and not flags.lesson and _input_is_piped():
        file = "-"
    model = formula, flags.y, flags.xs
    if flags.resume:
        state = opening.remodelled(_resumed(file, flags), *model)
    elif file is None:
        state = opening.begin(load(_built_in(flags)), *model)
    elif opening.is_exploration(content := opening.read_named(file)):
        state = opening.remodelled(_from_exploration(content, Path(file), flags), *model)
        state = replace(state, saved_as=os.path.abspath(file) if not (state.doc.data.has_changed or any(model)) else "")
    else:
        state = opening.begin(load(file_source(file, flags.read_options), content), *model)
    state = opening.excluding(state, opening.parse_numbers(",".join(flags.exclude), "--exclude"))
    return state.with_doc(robust=flags.robust or state.doc.robust)
