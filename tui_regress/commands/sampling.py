"""Commands that draw other samples, and shuffle y."""

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.commands.navigation import show_page
from tui_regress.state.state import State
from tui_regress.views import pages
from tui_regress.views.layout import focus_order
from tui_regress.views.model_slice import ModelSlice, slice_of
from tui_regress.views.resampling import Batch, draws_of

MANY = 100

_MOST_DRAWS = 2000


def draw(state: State, count: int = 1) -> State:
    """More of whichever kind is being drawn."""
    return _with_more(state, count, state.doc.draws_are_shuffles)


def shuffle(state: State) -> State:
    return _with_more(show_page(state, pages.FIT), 1, is_shuffled=True)


def switch_kind(state: State) -> State:
    return _with_more(state, 1, is_shuffled=not state.doc.draws_are_shuffles)


def leave(state: State) -> State:
    return state.with_view(focus=0, maximised=False)


def _with_more(state: State, count: int, is_shuffled: bool) -> State:
    model_slice = _slice_to_draw_from(state)
    earlier = state.doc.draws if is_shuffled == state.doc.draws_are_shuffles else ()
    if len(earlier) >= _MOST_DRAWS:
        raise InputError(f"{_MOST_DRAWS:,} are drawn, which is the most that are kept.")
    last_seed = earlier[-1].seed if earlier else None
    batch = Batch(
        model_slice=model_slice,
        is_shuffled=is_shuffled,
        first_seed=(last_seed or 0) + 1,
        size=min(count, _MOST_DRAWS - len(earlier)),
    )
    new = draws_of(batch)
    if not new:
        raise InputError("These rows give no slope, so neither does another sample of them.")
    if not earlier:
        state = state.with_view(map_window=None)  # so that the map closes in on the samples
    state = replace(state, panning=False).with_doc(state.doc.with_draws((*earlier, *new), are_shuffles=is_shuffled))
    return state.with_view(focus=len(focus_order(state)) - 1)


def _slice_to_draw_from(state: State) -> ModelSlice:
    model_slice = slice_of(state)
    if model_slice.bowl is None:
        raise InputError(model_slice.why_no_line)
    if state.doc.loss != "squared":
        raise InputError("Other samples are fitted by least squares: L comes back to squared loss.")
    if not state.view.show_best:
        raise InputError("Other samples would give the hidden best line away. o shows it.")
    if not model_slice.bowl.x_size:
        raise InputError("These rows give no slope, so neither does another sample of them.")
    if model_slice.model.fit.df <= 0:
        raise InputError("The line passes through every row, so there is no scatter to draw from.")
    return model_slice
