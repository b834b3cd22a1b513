"""The states to go back to when a model cannot be fitted, or a frame cannot be drawn for lack of memory."""

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.text import shorten
from tui_regress.state.state import State
from tui_regress.state.view import View

_LONGEST_FORMULA = 60  # cells


class CannotGoOn(InputError):
    """There is no earlier state to go back to."""


class Recovery:
    def __init__(self) -> None:
        self._last_fitted: State | None = None
        self._last_fitted_own_work: State | None = None  # the same, except during a lesson
        self._last_drawn: State | None = None

    def note_fitted(self, state: State) -> None:
        self._last_fitted = state
        if not state.lesson:
            self._last_fitted_own_work = state

    def note_drawn_in_full(self, state: State) -> None:
        self._last_drawn = state

    def work_to_save(self, state: State) -> State | None:
        """The user's work, with a formula that is known to fit. A fit that is under way may yet exhaust the memory."""
        work = state.own_work
        fitted = self._last_fitted_own_work
        if fitted is None or not _has_same_table(work, fitted):
            return fitted
        return _with_formula_of(fitted, work)

    def after_failed_fit(self, state: State, error: MemoryError | InputError) -> State:
        reason = "not enough memory" if isinstance(error, MemoryError) else str(error).rstrip(".")
        fitted = self._last_fitted
        if fitted is None:
            raise _needs_another_formula(state, f"cannot be fitted ({reason})")
        if state.request.data.exploration_id is not fitted.request.data.exploration_id:
            return _going_back(state, fitted, f"Cannot be fitted ({reason}): start it with another formula.")
        has_other_formula = state.request.formula != fitted.request.formula
        has_newer_edits = state.request.edits != fitted.request.edits
        if has_other_formula and has_newer_edits and _has_same_table(state, fitted):
            fitted = _with_formula_of(fitted, state)
        return _going_back(state, fitted, f"Kept the previous model: {reason}.")

    def after_failed_frame(self, state: State) -> State:
        """Each failure in a row goes further back, so that they come to an end."""
        first_page = View().page
        if state.view.page != first_page:
            elsewhere = state.with_view(page=first_page, focus=0, maximised=False)
            return _going_back(state, elsewhere, f"There is not enough memory for the {state.view.page} view.")
        drawn = self._last_drawn
        self._last_drawn = None
        if drawn is None:
            raise _needs_another_formula(state, "cannot be shown (not enough memory)")
        return _going_back(state, drawn, "There is not enough memory to show that, so it was taken back.")


def _has_same_table(state: State, other: State) -> bool:
    return state.request.data is other.request.data


def _with_formula_of(fitted: State, state: State) -> State:
    if state.request.formula == fitted.request.formula:
        return state
    request = replace(state.request, formula=fitted.request.formula)
    return state.with_request(request).with_view(tried=fitted.view.tried)


def _going_back(state: State, earlier: State, message: str) -> State:
    return replace(earlier, size=state.size, dialog=None, message=message)


def _needs_another_formula(state: State, problem: str) -> CannotGoOn:
    formula = shorten(state.request.formula.text, _LONGEST_FORMULA)
    return CannotGoOn(f"{formula} {problem}; run the same command with another formula")
