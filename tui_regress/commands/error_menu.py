"""The menu of standard errors, which shows what each kind does to the selected coefficient before it is chosen."""

from contextlib import nullcontext
from functools import partial

from tui_regress.base.cache import Cache, cached
from tui_regress.base.errors import InputError
from tui_regress.base.numbers import figure, p_clause
from tui_regress.base.records import replace
from tui_regress.base.text import counted
from tui_regress.commands.cluster_columns import ClusterColumn, cluster_columns
from tui_regress.commands.filtering import type_weights
from tui_regress.regression.error_notes import error_cautions
from tui_regress.regression.errors.clustered import CLUSTERED
from tui_regress.regression.errors.kind import ErrorKind
from tui_regress.regression.errors.newey_west import NEWEY_WEST, lag_count
from tui_regress.regression.errors.table import ERROR_KINDS, error_kind
from tui_regress.regression.fitting import model_of
from tui_regress.regression.options import clustered_by
from tui_regress.regression.refusals import check_request
from tui_regress.regression.request import Errors, ModelRequest
from tui_regress.regression.results import coefficient_table
from tui_regress.state.dialogs import Hint, ItemPreview, Menu, MenuItem, Prompt
from tui_regress.state.state import State
from tui_regress.views.selection import coefficient_in_focus

_PREVIEWS_REMEMBERED = 64
_ERROR_WIDTH = 9
_FIGURES_WIDTH = 27
_MOST_LAG_DIGITS = 9


def choose_errors(state: State) -> State:
    items = [item for kind in ERROR_KINDS.values() for item in _items_for(kind, state)]
    cursor = next((index for index, item in enumerate(items) if item.is_current), 0)
    weights = state.request.weights
    detail = f"by {weights.text}" if weights else "none; some rows can count for more than others"
    items.append(MenuItem("Weights…", detail, type_weights))
    title = f"Standard errors, and what each gives for {coefficient_in_focus(state).name}"
    return state.with_dialog(Menu(title, items, searchable=False, cursor=cursor, docked=True))


def _items_for(kind: ErrorKind, state: State) -> list[MenuItem[State]]:
    current = state.request.errors
    if kind is CLUSTERED:
        preview = partial(_clustered_preview, state)
        is_current = bool(current.clusters)
        return [MenuItem(f"{kind.title}…", "", _choose_clusters, preview=preview, is_current=is_current)]

    errors = Errors(kind.name)
    remark = kind.allows_for
    if kind is NEWEY_WEST:
        remark += f", {counted(_default_lag_count(state), 'lag')}"
    preview = partial(_preview, state, errors, remark)
    item = MenuItem(kind.title, "", partial(_with_errors, errors), preview=preview, is_current=errors == current)
    return [item, _other_lags_item(state)] if kind is NEWEY_WEST else [item]


def _with_errors(errors: Errors, state: State) -> State:
    state = state.with_request(replace(state.request, errors=errors))
    return state.saying(f"{error_kind(state.request).title} standard errors.")


def _default_lag_count(state: State) -> int:
    return lag_count(replace(state.model, request=replace(state.request, errors=Errors(NEWEY_WEST.name))))


def _other_lags_item(state: State) -> MenuItem[State]:
    errors = state.request.errors
    item = MenuItem("Other lags…", "Newey-West, with a number of lags that you type", _type_lags)
    if errors.lags is None:
        return item
    return replace(item, preview=partial(_preview, state, errors, NEWEY_WEST.tag(errors)), is_current=True)


def _type_lags(state: State) -> State:
    def submit(now: State, text: str) -> State:
        errors = _newey_west_from(text)
        if errors is None:
            raise InputError("Type a whole number, 0 or more.")
        return _with_errors(errors, now)

    def preview(now: State, text: str) -> str:
        errors = _newey_west_from(text)
        return _preview(now, errors, f"for {coefficient_in_focus(now).name}").detail if errors else ""

    default = _default_lag_count(state)
    given = state.request.errors.lags
    text = str(default if given is None else given)
    about = f"How many rows apart can errors still be alike? For so many rows, {default} is usual."
    prompt = Prompt(
        "Newey-West lags",
        about,
        submit,
        text=text,
        text_is_suggestion=True,
        preview=preview,
        docked=True,
    )
    return state.with_dialog(prompt)


def _newey_west_from(text: str) -> Errors | None:
    """None unless the text is a number of lags, or empty for the default."""
    text = text.strip()
    if not text:
        return Errors(NEWEY_WEST.name)
    if text.isdecimal() and len(text) <= _MOST_LAG_DIGITS:
        return Errors(NEWEY_WEST.name, lags=int(text))
    return None


def _clustered_preview(state: State) -> ItemPreview:
    """By the columns in use, or else by the likeliest."""
    names = state.request.errors.clusters
    if not names:
        likeliest = cluster_columns(state.model)[0]
        if not likeliest.is_likely:
            return ItemPreview(f"{'':{_FIGURES_WIDTH}} {CLUSTERED.allows_for}")
        names = (likeliest.name,)
    return _preview(state, Errors(CLUSTERED.name, clusters=names), f"rows alike within {' or '.join(names)}")


def _choose_clusters(state: State, first: str | None = None) -> State:
    """With `first`, the menu is of a second column to go with it."""
    items = [_cluster_item(state, column, first) for column in cluster_columns(state.model) if column.name != first]
    hints = [Hint("↑↓", "choose"), Hint("enter", "cluster by it")]
    if first is None:
        hints.append(Hint("space", "by it and a second"))
    title = "Cluster by" if first is None else f"Cluster by {first} and"
    return state.with_dialog(Menu(title, items, hints=(*hints, Hint("esc", "cancel")), docked=True))


def _cluster_item(state: State, column: ClusterColumn, first: str | None) -> MenuItem[State]:
    names = (column.name,) if first is None else (first, column.name)

    def choose(now: State) -> State:
        return _with_errors(clustered_by(now.request.table, names), now)

    def choose_second(now: State) -> State:
        clustered_by(now.request.table, names)  # which refuses a column that was misread
        return _choose_clusters(now, first=column.name)

    keys = {"space": choose_second} if first is None else {}
    item = MenuItem(column.name, "", choose, keys, is_current=column.name in state.request.errors.clusters)
    if column.cluster_count is None:
        return replace(item, detail="does not look like groups")
    remark = counted(column.cluster_count, "cluster")
    if column.is_absorbed:
        remark += ", absorbed"
    preview = partial(_preview, state, Errors(CLUSTERED.name, clusters=names), remark)
    return replace(item, detail=remark, preview=preview)


def _preview(state: State, errors: Errors, remark: str) -> ItemPreview:
    request = replace(state.request, errors=errors)
    needs_own_fit = request.recipe != state.request.recipe
    figures, warning = _error_and_p(request, coefficient_in_focus(state).name, needs_own_fit)
    return ItemPreview(f"{figures:{_FIGURES_WIDTH}} {remark}", warning)


@cached(keep=_PREVIEWS_REMEMBERED, cells=lambda request: request.cell_count)
def _error_and_p(request: ModelRequest, coefficient: str, needs_own_fit: bool) -> ItemPreview:
    # A fit that is made only for a preview must not push the one on screen out of the cache.
    with Cache().in_use() if needs_own_fit else nullcontext():
        try:
            check_request(request)
        except InputError as error:
            return ItemPreview("would not be right here", str(error))
        model = model_of(request)
        warning = "; ".join(error_cautions(model))
        for result in coefficient_table(model):
            if result.name == coefficient:
                return ItemPreview(
                    f"s.e. {figure(result.std_error, 4):{_ERROR_WIDTH}} {p_clause(result.p_value)}", warning
                )
    return ItemPreview("no coefficient", warning)
