"""From the flags to the first state."""

import os
import stat

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.cli.flags import Flags
from tui_regress.data.simulate import parse_simulation
from tui_regress.data.typed_rows import empty_table
from tui_regress.files.content import Content
from tui_regress.files.source import Source
from tui_regress.formula.parse import parse
from tui_regress.regression.refusals import check_request
from tui_regress.state.state import State
from tui_regress.storage.first_state import begin
from tui_regress.storage.loading import STANDARD_INPUT, load, read_content, sample_source
from tui_regress.storage.opening import open_path


class Inputs:
    """Reads files and pipes. A load may be tried again with other options, so a pipe's content is kept."""

    def __init__(self) -> None:
        self.is_piped = _standard_input_is_piped()  # noted now, since a menu points standard input at the terminal
        self._piped_content: dict[str, Content] = {}

    def read(self, path: str) -> Content:
        if path != STANDARD_INPUT and os.path.isfile(path) and not path.startswith("/dev/"):
            return read_content(path)
        if path not in self._piped_content:
            self._piped_content[path] = read_content(path)
        return self._piped_content[path]

    def read_standard_input(self) -> Content:
        """Nothing unless data is piped in."""
        return self.read(STANDARD_INPUT) if self.is_piped else b""


def first_state(flags: Flags, inputs: Inputs) -> State:
    state = _resumed(flags, inputs) if flags.resume else _opened(flags, inputs)
    request = state.request.excluding(flags.exclude)
    state = state.with_request(flags.model_options.applied_to(request))
    if flags.further_formulas:
        state = _with_further_formulas(state, flags)
    if flags.predict is not None:
        from tui_regress.storage.new_rows import load_new_rows

        state = replace(state, new_rows=load_new_rows(state.model, flags.predict, inputs.read(flags.predict)))
    return state


def _with_further_formulas(state: State, flags: Flags) -> State:
    request = state.request
    texts = [request.formula.text]
    for text in flags.further_formulas:
        formula = parse(text, request.table)
        check_request(replace(request, formula=formula))
        texts.append(formula.text)
    return state.with_view(tried=tuple(texts), on_shared_rows=flags.shared_rows)


def _opened(flags: Flags, inputs: Inputs) -> State:
    path = flags.file
    if not flags.data_sources and not flags.lesson and inputs.is_piped:
        path = STANDARD_INPUT
    if path is None:
        return begin(load(_built_in_source(flags)), flags.choice)
    content = inputs.read(path)
    return open_path(path, flags.read_options, flags.choice, content=content, read_piped=inputs.read_standard_input)


def _resumed(flags: Flags, inputs: Inputs) -> State:
    """The latest exploration; if data is given, the latest of that data."""
    from tui_regress.storage import resuming

    path = flags.file
    if path is None and inputs.is_piped and resuming.has_piped_exploration():
        path = STANDARD_INPUT
    content = inputs.read(path) if path else b""
    if not path or (path == STANDARD_INPUT and not content):
        return resuming.resume_latest(flags.read_options, flags.choice)
    return resuming.resume_data(path, content, flags.read_options, flags.choice)


def _built_in_source(flags: Flags) -> Source:
    if flags.new is not None:
        source = Source("typed", typed=empty_table(flags.new))
    elif flags.simulate is not None:
        source = Source("simulation", simulation=parse_simulation(flags.simulate))
    else:
        source = sample_source(flags.sample or "classroom")
    if flags.seed is None:
        return source
    if source.simulation is None:
        raise InputError(f"--seed is for simulated data, and {source.title} is not")
    return replace(source, simulation=replace(source.simulation, seed=flags.seed))


def _standard_input_is_piped() -> bool:
    try:
        return not stat.S_ISCHR(os.fstat(0).st_mode)
    except OSError:
        return False
