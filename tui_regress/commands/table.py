"""Every command, once. Keys, hints, help, the palette and the manual's key table all come from here."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from tui_regress.commands import editing, exporting, history, lesson, line, modelling, navigation, opening, selection
from tui_regress.commands.command import ARROWS, Binding, Command, active_scopes
from tui_regress.model.dialogs import Item, Menu, Sheet
from tui_regress.model.effects import Effect
from tui_regress.model.state import PAGES, State

_HAND = "Fit Algebra 3D"  # wherever your line shows
_SHIFT_ARROWS = " ".join(f"shift+{key}" for key in ARROWS.split())


def _effect(state: State, effect: Effect) -> State:
    return replace(state, effect=effect)


def show_help(state: State) -> State:
    """The keys for what is on screen come first."""
    scopes = set(active_scopes(state)) - {"any"}
    groups = sorted(GROUPS.items(), key=lambda group: scopes.isdisjoint(group[1][0].scopes.split()))
    entries = []
    for heading, commands in groups:
        entries += [(heading, ""), *((command.keys_shown, command.summary) for command in commands)]
    return replace(state, dialog=Sheet("Keys", entries))


def _from_anywhere(command: Command, binding: Binding, state: State) -> State:
    scopes = command.scopes.split()
    if set(scopes).isdisjoint(active_scopes(state)):
        page, focus = HOMES[scopes[0]]
        state = navigation.show_page(state, page).with_view(focus=focus)
    return binding.run(state)


def show_palette(state: State) -> State:
    reachable = {*HOMES, *active_scopes(state)}
    items = [
        Item(binding.title, binding.key, partial(_from_anywhere, command, binding))
        for command in COMMANDS
        if not command.is_arrows and command.scopes.split()[0] in reachable and command.run is not show_palette
        for binding in command.bindings()
    ]
    items += [Item("Open a file…", "", opening.ask_for_file), *opening.sample_items()]
    return replace(state, dialog=Menu("Commands", lambda _: items))


HOMES = {page: (page, 0) for page in PAGES} | {"predict": (PAGES[1], 1)}

GROUPS = {
    "Points": (
        Command("data stats Check", ARROWS, "Select the nearest point that way", selection.nearest, hint="select"),
        Command("Fit Algebra", "space", "Grab the selected point, to move it", editing.grab, hint="grab"),
        Command("grab", ARROWS, "With a point grabbed: move it by a cell", editing.drag, hint="move"),
        Command("grab", "space", "Drop it", editing.drop, hint="drop", aliases="enter"),
        Command("grab", "escape", "Put it back", editing.put_back, hint="put back"),
        Command("grab", "=", "Type its place", editing.type_point, hint="type"),
        Command("any", ", .", "Select the {previous|next} row", selection.step_row, (-1, 1), hint="row"),
        Command("any", "/", "Find a row by label or number", selection.find, hint="find"),
        Command(
            "any",
            "i I",
            "Select the {next|previous} most influential row",
            selection.next_influential,
            (1, -1),
            hint="influence",
        ),
        Command("any", "x", "Exclude or restore the selected row", editing.toggle_excluded, hint="exclude"),
        Command("Fit", "a", "Add a point", editing.add_point),
        Command("any", "n", "Add noise", editing.add_noise, hint="noise"),
        Command("any", "R", "Reset the data and the line", editing.reset),
    ),
    "Your line": (
        Command(_HAND, "w W", "{Raise|lower} the slope w", line.nudge, ((1, 0), (-1, 0)), hint="line"),
        Command(_HAND, "b B", "{Raise|lower} the intercept b", line.nudge, ((0, 1), (0, -1)), hint="line"),
        Command("line", ARROWS, "On the sliders: choose and slide", line.slide, hint="slide"),
        Command("map", ARROWS, "On the map: walk the dot", line.walk, hint="walk"),
        Command(_HAND, "< >", "Take {finer|coarser} steps", line.resize_steps, (-1, 1), hint="steps"),
        Command(_HAND, "=", "Type w and b", line.type_line, hint="type"),
        Command(_HAND, "f", "Fit: snap to the best line", line.snap, hint="fit"),
        Command(_HAND, "p", "Pivot at x = 0, or at the mean of x", line.switch_pivot, hint="pivot"),
        Command(_HAND, "g", "Step down the gradient", line.descend, hint="descend"),
        Command(_HAND, "( )", "{Lower|raise} the learning rate", line.change_rate, (-1, 1)),
        Command(_HAND, "L", "Next loss: squared, absolute, Huber, perpendicular", line.next_loss, hint="loss"),
        Command("Fit", "N", "Draw a new sample and keep its line", line.draw_sample),
        Command("any", "{ }", "{Lower|raise} the true slope of simulated data", editing.tilt_truth, (-1, 1)),
    ),
    "The picture": (
        Command("Fit", "r", "Residuals and squares, residuals alone, or neither", navigation.cycle_residuals),
        Command("Fit", "m", "Show or hide the loss map", navigation.toggle_map),
        Command(_HAND, "o", "Show or hide the best line", navigation.toggle_best),
        Command("Fit", "c", "Show or hide confidence and prediction bands", navigation.toggle_bands),
        Command("Fit", "+ -", "Zoom {in|out}", navigation.zoom, (1, -1), hint="zoom"),
        Command("Fit", "0", "Zoom to fit the points", navigation.zoom_to_fit),
        Command("Fit", "P", "Pan with the arrows, or stop", navigation.toggle_panning, hint="panning"),
        Command("pan", ARROWS, "While panning: move the picture", navigation.pan, hint="pan"),
        Command("Fit", _SHIFT_ARROWS, "Pan at any time", navigation.pan),
        Command(
            _HAND, "t T", "Show the {next|previous} predictor", navigation.next_predictor, (1, -1), hint="predictor"
        ),
        Command("Fit", "y", "Raw y, or y adjusted for the other predictors", navigation.toggle_raw),
        Command("Fit", "C", "A line for each level of a category, or one line", navigation.next_grouping),
    ),
    "The model": (
        Command("summary", ARROWS, "In the summary: select a coefficient", modelling.next_term, hint="term"),
        Command("any", "v", "Choose the variables", modelling.choose_variables, hint="variables"),
        Command("any", "F", "Type a formula", modelling.type_formula, hint="formula"),
        Command("any", "H", "Robust (HC3) or classical standard errors", modelling.toggle_robust, hint="robust"),
        Command(
            "any",
            "K",
            "Check a coefficient's fragility, then step through its rows",
            selection.fragility,
            hint="fragility",
        ),
        Command("predict", ARROWS, "In Predict: choose and change a value", modelling.change_held, hint="change"),
        Command("predict", "=", "Type a value to predict at", modelling.type_held, hint="type", aliases="space"),
        Command("predict", "0", "Predict at the medians again", modelling.release_held, hint="medians"),
        Command("tried", ARROWS, "In Models tried: choose one", modelling.next_tried, hint="choose"),
        Command("tried", "space", "Return to it", modelling.return_to_tried, hint="return to it", aliases="enter"),
    ),
    "3D": (
        Command("3D", ARROWS, "Turn", navigation.turn, hint="turn"),
        Command("3D", "+ -", "Zoom the 3D view {in|out}", navigation.approach, (1, -1), "zoom"),
        Command("3D", "0", "Turn the 3D view back to its start", navigation.reset_camera),
        Command("3D", "y", "Put another predictor on the second axis", navigation.next_pair, hint="other axis"),
    ),
    "Algebra": (Command("Algebra", ARROWS, "Next or previous card", navigation.turn_card, hint="card"),),
    "Rows": (
        Command("Rows", ARROWS, "Choose a row and a column", selection.move_in_table, hint="move"),
        Command("Rows", "space", "Sort by the column", selection.sort_table, hint="sort", aliases="enter"),
        Command("Rows", "< >", "Page {up|down}", selection.page_table, (-1, 1), "page", "pageup pagedown"),
        Command("Rows", "g G", "Go to the {first|last} row", selection.jump_in_table, (-1, 1), "", "home end"),
    ),
    "Everywhere": (
        Command("any", "1 2 3 4 5 6", f"View {{{'|'.join(PAGES)}}}", navigation.show_page, PAGES),
        Command("any", "tab", "Next pane", navigation.next_pane, (1,), hint="pane"),
        Command("any", "shift+tab", "Previous pane", navigation.next_pane, (-1,)),
        Command("any", "z", "Fill the screen with this pane, or stop", navigation.maximise, hint="enlarge"),
        Command("any", "escape", "Cancel", navigation.back_out),
        Command("any", "u", "Undo", history.undo, hint="undo"),
        Command("any", "U", "Redo", history.redo),
        Command("any", "O", "Open a file, a sample or earlier work", opening.open_menu),
        Command("any", "S", "Simulate data", opening.simulate),
        Command("any", "d", "Describe the data, and how it was read", opening.describe_data),
        Command("any", "s", "Save the exploration", partial(exporting.ask_where, "exploration")),
        Command("any", "e", "Export", exporting.export_menu, hint="export"),
        Command("any", "?", "Help", show_help, hint="help"),
        Command("any", ":", "Command palette", show_palette, aliases="ctrl+p"),
        Command("any", "ctrl+z", "Suspend", _effect, ("suspend",)),
        Command("any", "ctrl+l", "Redraw the screen", _effect, ("repaint",)),
        Command("any", "q", "Quit", _effect, ("quit",), hint="quit", aliases="ctrl+c"),
    ),
    "The lesson": (
        Command("lesson", "enter backspace", "{Next|previous} step of the lesson", lesson.turn_page, (1, -1)),
        Command("any", "Q", "Start or leave the lesson", lesson.toggle),
        Command("any", "J", "Jump to a step of the lesson", lesson.choose_step),
    ),
}
COMMANDS = [command for commands in GROUPS.values() for command in commands]

# For each mode, pane and view: its hints, most useful first.
_HINTS = {
    "grab": ("move", "drop", "put back", "type"),
    "pan": ("pan", "panning", "zoom"),
    "line": ("slide", "steps", "type", "pivot", "fit", "pane"),
    "map": ("walk", "descend", "pivot", "fit", "pane"),
    "summary": ("term",),
    "predict": ("change", "type", "medians"),
    "tried": ("choose", "return to it"),
    "Fit": ("select", "grab", "line", "fit", "noise", "undo", "pane", "influence", "exclude", "variables", "export"),
    "Model": ("pane", "variables", "formula", "fragility", "robust", "export"),
    "Check": ("select", "pane", "influence", "exclude", "undo", "enlarge", "variables"),
    "3D": ("turn", "zoom", "row", "exclude", "predictor", "other axis", "influence", "undo"),
    "Algebra": ("card", "line", "fit", "grab", "noise", "undo"),
    "Rows": ("move", "sort", "exclude", "find", "page", "influence", "undo"),
    "any": ("help", "quit"),
}


@cache
def _bindings() -> dict[tuple[str, str], Binding]:
    return {
        (scope, key): binding
        for command in COMMANDS
        for binding in command.bindings()
        for scope in command.scopes.split()
        for key in filter(None, (binding.key, command.alias(binding.key)))
    }


def _bound(scopes: Sequence[str], key: str) -> Binding | None:
    return next(filter(None, (_bindings().get((scope, key)) for scope in scopes)), None)


def binding_for(state: State, key: str) -> Binding | None:
    return _bound(active_scopes(state), key)


def home_of(key: str) -> str | None:
    """The view in which a key works, for one that does nothing here."""
    return next((page for page in PAGES if (page, key) in _bindings()), None)


@cache
def hints(scopes: tuple[str, ...]) -> list[tuple[str, str]]:
    """(keys, what they do), ending with help and quit."""
    keys: dict[str, list[str]] = {label: [] for scope in scopes for label in _HINTS.get(scope, ())}
    for command in COMMANDS:
        first = next(command.bindings())
        if command.hint in keys and (active := _bound(scopes, first.key)) and active.title == first.title:
            keys[command.hint].append(command.keys_shown.replace(" ", "/").replace("escape", "esc"))
    return [(" ".join(shown), label) for label, shown in keys.items() if shown]
