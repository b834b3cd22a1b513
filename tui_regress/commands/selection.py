"""Commands that choose a row."""

from dataclasses import replace

import numpy as np

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief
from tui_regress.commands.line import Direction
from tui_regress.commands.navigation import keep_in_view
from tui_regress.model import layout, listing
from tui_regress.model.dialogs import Action, Prompt
from tui_regress.model.effects import Task
from tui_regress.model.notes import row_name
from tui_regress.model.points import position
from tui_regress.model.reading import coefficient_in_focus, removal_preview
from tui_regress.model.results import every_row, influence_ranking
from tui_regress.model.scenes import CELL_ASPECT, focused_scene
from tui_regress.model.sensitivity import sensitivity
from tui_regress.model.state import State


def select(state: State, row: int) -> State:
    return keep_in_view(state.with_view(selected=row))


def _need_rows(state: State) -> None:
    if not state.doc.row_count:
        raise InputError("There are no rows.")


def nearest(state: State, direction: Direction) -> State:
    scene = focused_scene(state)
    canvas, rows = scene.canvas, np.where(scene.cloud.rows >= 0, scene.cloud.rows, scene.cloud.excluded)
    cells = np.flatnonzero(rows >= 0)
    here = np.floor(canvas.place(*position(scene.points, state.view.selected)))
    placed = bool(0 <= here[0] < canvas.columns and 0 <= here[1] < canvas.rows)
    column, row = here if placed else (canvas.columns / 2, canvas.rows / 2)
    right, up = cells % canvas.columns - column, (row - cells // canvas.columns) * CELL_ASPECT
    along, across = right * direction[0] + up * direction[1], np.abs(right * direction[1] - up * direction[0])
    # Left and right go column by column, so that they visit the points in order; up and down stay near.
    cost = np.where(along > 0, along + across * (0.25 if direction[0] else 1), np.inf if placed else 1e6 - along)
    if not np.isfinite(cost).any():
        return state.saying("No point lies further that way.")
    return state.with_view(selected=int(rows[cells[cost.argmin()]]))


def step_row(state: State, count: int, wrap: bool = True) -> State:
    """In the file's order, or in the Rows view in the table's."""
    _need_rows(state)
    order, total = listing.order_of(state) if state.view.page == "Rows" else None, state.doc.row_count
    place = int(order.places[state.view.selected] if order else state.view.selected) + count
    place = place % total if wrap else min(max(place, 0), total - 1)
    return select(state, int(order.rows[place]) if order else place)


def move_in_table(state: State, direction: Direction) -> State:
    if direction[1]:
        return step_row(state, -direction[1], wrap=False)
    return state.with_view(column=(state.view.column + direction[0]) % len(listing.column_keys(state)))


def page_table(state: State, pages: int) -> State:
    return step_row(state, pages * listing.page_length(layout.body(state)), wrap=False)


def jump_in_table(state: State, end: int) -> State:
    return step_row(state, end * state.doc.row_count, wrap=False)


def sort_table(state: State) -> State:
    """Largest first, then smallest first, then the file's order again."""
    keys = listing.column_keys(state)
    key = keys[state.view.column % len(keys)]
    first = key != listing.LABEL
    turns = {(key, first): (key, not first), (key, not first): None}
    state = state.with_view(sort=turns.get(state.view.sort or ("", True), (key, first)))
    return jump_in_table(state, -1) if state.view.sort else state


def _found(state: State, text: str) -> State:
    text, labels = text.strip(), state.doc.table.labels
    number = text.replace(",", "")
    if number.isdecimal() and len(number) < 12 and 1 <= int(number) <= state.doc.row_count:
        return select(state, int(number) - 1)
    matches = listing.rows_labelled(state.doc.table, text) if text and labels is not None else np.zeros(0, np.intp)
    if not len(matches):
        by_label = f"no label holds {text!r}" if labels is not None else "the rows have no labels"
        raise InputError(f"The rows run from 1 to {state.doc.row_count:,}, and {by_label}.")
    row = int(matches[np.searchsorted(matches, state.view.selected, "right") % len(matches)])
    return select(state, row).saying(f"{len(matches):,} rows match; find it again for the next." * (len(matches) > 1))


def find(state: State) -> State:
    return replace(state, dialog=Prompt("Find a row", "Its number, or part of its label", _found))


def next_influential(state: State, step: int) -> State:
    model = state.doc.model
    ranking = influence_ranking(model)
    if not len(ranking):
        raise InputError("No row has a Cook's distance: the fit has no error to measure it by.")
    place = max(state.ranked[1] + step, 0) % len(ranking) if state.ranked and state.ranked[0] is model else 0
    row = int(ranking[place])
    distance = float(every_row(model).cooks_distance[row])
    size = "leverage 1" if np.isnan(distance) else f"Cook's D {brief(distance, 3)}"
    state = replace(select(state.with_view(previewing=True), row), ranked=(model, place))
    preview = "" if state.view.page == "Fit" else f"; without it, {' '.join(removal_preview(state))}"
    return state.saying(f"#{place + 1}: {row_name(state.doc.table, row)}, {size}{preview}")


def fragility(state: State) -> State:
    """Starts the search; once it is done, steps through the rows that it found."""
    model, robust, column = state.doc.model, state.doc.robust, coefficient_in_focus(state)
    known = state.sensitivity
    if known and (known.model, known.column, known.robust) == (model, column, robust) and known.rows:
        known = known._replace(shown=(known.shown + 1) % len(known.rows))
        row = known.rows[known.shown]
        said = f"{known.shown + 1} of {len(known.rows):,}: {row_name(state.doc.table, row)}. {known.headline}"
        return replace(select(state.with_view(previewing=True), row), sensitivity=known).saying(said)
    doc = state.doc

    def search() -> Action:
        found = sensitivity(model, column, robust)

        def show(now: State) -> State:
            if (now.doc.data, now.doc.formula, now.doc.edits) != (doc.data, doc.formula, doc.edits):
                return now.saying("The data changed during the fragility check; K starts it again.")
            return replace(now, sensitivity=found, dialog=now.dialog or found.sheet(doc.table))

        return show

    return replace(state, effect=Task(f"Checking the fragility of {model.spec.names[column]}", search))
