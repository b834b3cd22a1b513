"""Refuses a command that would leave a request which cannot give a right answer."""

from tui_regress.base.background import if_ready
from tui_regress.regression.refusals import check_request
from tui_regress.state.state import State


def check_change(before: State, after: State) -> None:
    """Raises `InputError`; or `Pending`, where the change has to wait for its check."""
    if after.history_was_set:  # undo and opening bring requests that have been checked
        return
    if _ends_drag(before, after):
        check_request(after.request)  # its steps may have been too quick to check
    elif after.request == before.request:
        return
    elif _is_quick_edit(before, after):
        if_ready(lambda: check_request(after.request))
    else:
        check_request(after.request)


def _ends_drag(before: State, after: State) -> bool:
    return before.grabbed is not None and after.grabbed is None and after.request != before.grabbed.doc.request


def _is_quick_edit(before: State, after: State) -> bool:
    """Whether it is one that a held key repeats. A typed value or a restored row may bring a negative weight."""
    old = before.request
    new = after.request
    is_same_model = old.data is new.data and old.recipe == new.recipe and old.errors == new.errors
    restores_rows = len(new.edits.excluded) < len(old.edits.excluded)
    # A drag checks the weight of its own row, but noise or a lag reaches the weights of others.
    changes_other_weights = new.weights is not None and (bool(new.weights.lags) or old.edits.noise != new.edits.noise)
    return is_same_model and before.dialog is None and not restores_rows and not changes_other_weights
