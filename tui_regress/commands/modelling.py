"""Commands that choose the model and ask it questions."""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import days_since_1970, round_step
from tui_regress.commands.history import fresh_gesture
from tui_regress.commands.line import Direction
from tui_regress.commands.navigation import with_new_axes
from tui_regress.data.table import Column, Table
from tui_regress.formula import choose
from tui_regress.formula.parse import parse
from tui_regress.formula.terms import Formula, quoted
from tui_regress.model.comparison import MOST_TRIED
from tui_regress.model.dialogs import Item, Menu, Prompt
from tui_regress.model.reading import cell_text
from tui_regress.model.results import typical
from tui_regress.model.slice import axis_of, held_value, predictor_of
from tui_regress.model.state import State


def with_formula(state: State, formula: Formula) -> State:
    if formula == state.doc.formula:
        return state
    tried = tuple(dict.fromkeys((*state.tried, formula.text)))[-MOST_TRIED:]
    tried = tried if formula.text in tried else (*tried[1:], formula.text)
    predictor = predictor_of(state.doc)
    state = state.with_doc(formula=formula, predictor=predictor, line=None, trail=(), draws=())
    return with_new_axes(state.with_view(tried=tried, tried_cursor=tried.index(formula.text), term=1, group=0))


def type_formula(state: State) -> State:
    def submit(state: State, text: str) -> State:
        return with_formula(state, parse(text, state.doc.table))

    def complete(state: State, text: str, cursor: int) -> tuple[int, list[str]]:
        return choose.completions(text, cursor, state.doc.table)

    text = state.doc.formula.text
    about = "As in R: y ~ a + log(b) + I(a^2) + a:group, or y ~ ."
    return replace(state, dialog=Prompt("Formula", about, submit, text, len(text), complete))


def _role(formula: Formula, column: Column) -> str:
    is_response = column.name in formula.response.columns
    uses = [formula.response.label] if is_response else [t.label for t in formula.terms if column.name in t.columns]
    if not uses:
        return f"  ({'has a fault' if column.fault else column.kind})"
    return f"● {'response' if is_response else 'predictor'}" + f": {' + '.join(uses)}" * (uses != [quoted(column.name)])


def _changed(change: Callable[[Formula, Table, str], Formula], column: str, state: State) -> State:
    return with_formula(state, change(state.doc.formula, state.doc.table, column))


def choose_variables(state: State) -> State:
    changes = {
        "space": choose.toggle_predictor,
        "tab": choose.with_response,
        "left": choose.toggle_log,
        "right": choose.toggle_square,
    }

    def items(now: State) -> list[Item]:
        actions = {c: {k: partial(_changed, f, c.name) for k, f in changes.items()} for c in now.doc.table.columns}
        return [Item(c.name, _role(now.doc.formula, c), keys["space"], keys) for c, keys in actions.items()]

    def cancel(now: State) -> State:
        return replace(state, size=now.size, gesture=fresh_gesture()) if now.doc.data is state.doc.data else now

    hints = "space predictor  tab response  ← log  → square  enter done  esc cancel"
    return replace(state, dialog=Menu("Variables", items, hints, lambda now: now.doc.formula.text, cancel=cancel))


def toggle_robust(state: State) -> State:
    robust = not state.doc.robust
    return state.with_doc(robust=robust).saying(f"{'Robust (HC3)' if robust else 'Classical'} standard errors.")


def next_term(state: State, direction: Direction) -> State:
    return state.with_view(term=(state.view.term + direction[0] - direction[1]) % len(state.doc.model.spec.names))


def _held_name(state: State) -> str:
    names = state.doc.formula.predictors
    if not names or not state.doc.model.fit.n:
        raise InputError("The model has no predictor to give a value to.")
    return names[state.view.held_cursor % len(names)]


def _holding(state: State, name: str, value: float) -> State:
    held = {**dict(state.view.held), name: float(value)}
    return state.with_view(held=tuple(held.items()), window=None, zoomed=False, map_window=None).with_doc(
        line=state.doc.line if name == predictor_of(state.doc) else None, trail=(), draws=()
    )


def change_held(state: State, direction: Direction) -> State:
    name, model = _held_name(state), state.doc.model
    if direction[1]:
        return state.with_view(held_cursor=(state.view.held_cursor - direction[1]) % len(model.formula.predictors))
    value, levels = held_value(model, name, state.view.held), [v for v, _ in axis_of(model, name).levels]
    if levels:
        return _holding(state, name, levels[(levels.index(value) + direction[0]) % len(levels)])
    usual = typical(model, name)
    step = round_step(min((usual.high - usual.low) / 20, 1e300) or abs(value) / 10 or 1.0)
    return _holding(state, name, value - math.remainder(value, step) + direction[0] * step)


def type_held(state: State) -> State:
    name, model = _held_name(state), state.doc.model
    axis = axis_of(model, name)

    def submit(state: State, text: str) -> State:
        text = text.strip()
        if axis.levels:
            if matching := [value for value, level in axis.levels if level.casefold() == text.casefold()]:
                return _holding(state, name, matching[0])
            raise InputError(f"The levels are {', '.join(level for _, level in axis.levels)}.")
        try:
            value = days_since_1970(datetime.fromisoformat(text)) if axis.is_date else float(text)
        except (ValueError, TypeError):
            value = math.nan
        if not abs(value) < 1e300:
            raise InputError("Type a date, such as 2024-12-31." if axis.is_date else "Type a number.")
        return _holding(state, name, value)

    text = cell_text(state.doc.table, name, held_value(model, name, state.view.held))
    return replace(state, dialog=Prompt("Predict", f"The value of {name}", submit, text, len(text), untouched=True))


def release_held(state: State) -> State:
    state = state.with_view(held=(), window=None, zoomed=False, map_window=None)
    return state.with_doc(line=None if len(state.doc.formula.predictors) > 1 else state.doc.line, trail=(), draws=())


def next_tried(state: State, direction: Direction) -> State:
    cursor = state.view.tried_cursor + direction[0] - direction[1]
    return state.with_view(tried_cursor=cursor % len(state.tried))


def return_to_tried(state: State) -> State:
    return with_formula(state, parse(state.tried[state.view.tried_cursor % len(state.tried)], state.doc.table))
