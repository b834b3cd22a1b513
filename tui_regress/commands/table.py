"""Every command, once. Keys, hints, help, the palette and the manual's key table all come from here."""

from functools import partial

from tui_regress.commands import (
    axes,
    camera,
    describing,
    editing,
    error_menu,
    exporting,
    filtering,
    help_and_palette,
    history,
    influence,
    lesson,
    line,
    modelling,
    moving,
    navigation,
    noise,
    opening,
    picture,
    predicting,
    retyping,
    selection,
    variables,
)
from tui_regress.commands.availability import (
    can_retype,
    can_undo,
    has_line,
    has_other_model,
    has_other_predictor,
    has_predictor,
    has_third_predictor,
)
from tui_regress.commands.command import Command, Variant, arrows, family, single
from tui_regress.commands.scopes import Mode
from tui_regress.state.state import State
from tui_regress.views import pages
from tui_regress.views.panes import PaneKind

_LINE_PAGES = tuple(page for page in pages.PAGES if page.shows_your_line)
_MOVING_PAGES = tuple(page for page in pages.PAGES if page.moves_points)
_FIT = (pages.FIT,)
_THREE_D = (pages.THREE_D,)
_ROWS = (pages.ROWS,)
_SCATTERS = (PaneKind.DATA, PaneKind.FIGURES, pages.CHECK)
_PREDICT = (PaneKind.PREDICT,)
_MODELS_TRIED = (PaneKind.MODELS_TRIED,)
_GRABBING = (Mode.GRABBING,)

_ZOOM_KEYS = (Variant("+", "in", 1), Variant("-", "out", -1))
_PAGE_KEYS = tuple(Variant(str(number), page.name, page) for number, page in enumerate(pages.PAGES, start=1))


def _show_help(state: State) -> State:
    return help_and_palette.show_help(state, GROUPS)


def _show_palette(state: State) -> State:
    return help_and_palette.show_palette(state, COMMANDS)


_POINTS = (
    arrows(selection.select_nearest, title="Select the nearest point that way", scopes=_SCATTERS, hint="select"),
    single("space", moving.grab, title="Grab the selected point, to move it", scopes=_MOVING_PAGES, hint="grab"),
    arrows(moving.drag, title="With a point grabbed: move it by a cell", scopes=_GRABBING, hint="move"),
    single("space", moving.drop, title="Drop it", scopes=_GRABBING, hint="drop", alias="enter"),
    single("escape", moving.put_back, title="Put it back", scopes=_GRABBING, hint="put back"),
    single("=", moving.type_point, title="Type its place", scopes=_GRABBING, hint="type"),
    family(
        (Variant(",", "previous", -1), Variant(".", "next", 1)),
        selection.step_row,
        title="Select the {} row",
        hint="row",
    ),
    single("/", selection.find_row, title="Find a row by label or number", hint="find"),
    family(
        (Variant("i", "next", 1), Variant("I", "previous", -1)),
        influence.step_influential,
        title="Select the {} most influential row",
        hint="influence",
    ),
    single("x", editing.toggle_excluded, title="Exclude or restore the selected row", hint="exclude"),
    single("a", moving.add_point, title="Add a point", scopes=_FIT),
    single("n", noise.add_noise, title="Add noise; on your own data, it asks first", scopes=_LINE_PAGES, hint="noise"),
    single("R", editing.reset, title="Reset the data and the line"),
)

_YOUR_LINE = (
    family(
        (Variant("w", "raise", 1), Variant("W", "lower", -1)),
        line.step_slope,
        title="{} the slope w",
        scopes=_LINE_PAGES,
        hint="line",
        hint_if=has_line,
    ),
    family(
        (Variant("b", "raise", 1), Variant("B", "lower", -1)),
        line.step_height,
        title="{} the intercept b",
        scopes=_LINE_PAGES,
        hint="line",
        hint_if=has_line,
    ),
    arrows(
        line.slide, title="On the sliders: choose and slide", scopes=(PaneKind.SLIDERS,), hint="slide", hint_if=has_line
    ),
    arrows(
        line.walk_on_map, title="On the map: walk the dot", scopes=(PaneKind.LOSS_MAP,), hint="walk", hint_if=has_line
    ),
    family(
        (Variant("<", "finer", -1), Variant(">", "coarser", 1)),
        line.resize_steps,
        title="Take {} steps",
        scopes=_LINE_PAGES,
        hint="steps",
        hint_if=has_line,
    ),
    single("=", line.type_line, title="Type w and b", scopes=_LINE_PAGES, hint="type", hint_if=has_line),
    single(
        "f", line.snap_to_best, title="Fit: snap to the best line", scopes=_LINE_PAGES, hint="fit", hint_if=has_line
    ),
    single(
        "p",
        line.switch_pivot,
        title="Pivot at x = 0, or at the mean of x",
        scopes=_LINE_PAGES,
        hint="pivot",
        hint_if=has_line,
    ),
    single("g", line.descend, title="Step down the gradient", scopes=_LINE_PAGES, hint="descend", hint_if=has_line),
    family(
        (Variant("(", "lower", -1), Variant(")", "raise", 1)),
        line.change_rate,
        title="{} the learning rate",
        scopes=_LINE_PAGES,
    ),
    single(
        "L",
        line.next_loss,
        title="Next loss: squared, absolute, Huber, perpendicular",
        scopes=_LINE_PAGES,
        hint="loss",
        hint_if=has_line,
    ),
    single("N", line.draw_sample, title="Draw a new sample and keep its line", scopes=_FIT),
    family(
        (Variant("{", "lower", -1), Variant("}", "raise", 1)),
        editing.step_true_slope,
        title="{} the true slope of simulated data",
    ),
)

_THE_PICTURE = (
    single("r", picture.cycle_residuals, title="Residuals and squares, residuals alone, or neither", scopes=_FIT),
    single("m", picture.toggle_map, title="Show or hide the loss map", scopes=_FIT),
    single("o", picture.toggle_best, title="Show or hide the best line", scopes=_LINE_PAGES),
    single("c", picture.toggle_bands, title="Show or hide confidence and prediction bands", scopes=_FIT),
    family(_ZOOM_KEYS, axes.zoom, title="Zoom {}", scopes=_FIT, hint="zoom"),
    single("0", axes.zoom_to_fit, title="Zoom to fit the points", scopes=_FIT),
    single("P", axes.toggle_panning, title="Pan with the arrows, or stop", scopes=_FIT, hint="panning"),
    arrows(axes.pan, title="While panning: move the picture", scopes=(Mode.PANNING,), hint="pan"),
    arrows(axes.pan, title="Pan at any time", scopes=_FIT, modifier="shift+"),
    family(
        (Variant("t", "next", 1), Variant("T", "previous", -1)),
        picture.step_predictor,
        title="Show the {} predictor",
        scopes=_LINE_PAGES,
        hint="predictor",
        hint_if=has_other_predictor,
    ),
    single("y", picture.toggle_raw_y, title="Raw y, or y adjusted for the other predictors", scopes=_FIT),
    single("C", picture.next_grouping, title="A line for each level of a category, or one line", scopes=_FIT),
)

_THE_MODEL = (
    arrows(
        modelling.step_coefficient,
        title="In the summary: select a coefficient",
        scopes=(PaneKind.SUMMARY,),
        hint="term",
    ),
    single("v", variables.choose_variables, title="Choose the variables", hint="variables"),
    single("F", modelling.type_formula, title="Type a formula", hint="formula"),
    single("&", filtering.type_filter, title="Filter: keep the rows that meet a condition", hint="filter"),
    single(
        "H",
        error_menu.choose_errors,
        title="Standard errors (robust, clustered, Newey-West) and weights",
        hint="errors",
    ),
    single(
        "K",
        influence.check_or_step_fragility,
        title="Check a coefficient's fragility, then step through its rows",
        hint="fragility",
    ),
    arrows(
        predicting.change_held,
        title="In Predict: choose and change a value",
        scopes=_PREDICT,
        hint="change",
        hint_if=has_predictor,
    ),
    single(
        "=",
        predicting.type_held,
        title="Type a value to predict at",
        scopes=_PREDICT,
        hint="type",
        hint_if=has_predictor,
        alias="space",
    ),
    single(
        "0",
        predicting.release_held,
        title="Predict at the medians again",
        scopes=_PREDICT,
        hint="medians",
        hint_if=has_predictor,
    ),
    arrows(
        modelling.step_tried,
        title="In Models tried: choose one",
        scopes=_MODELS_TRIED,
        hint="choose",
        hint_if=has_other_model,
    ),
    single(
        "space",
        modelling.return_to_tried,
        title="Return to it",
        scopes=_MODELS_TRIED,
        hint="return to it",
        hint_if=has_other_model,
        alias="enter",
        needs_focus=True,
    ),
)

_THREE_D_PAGE = (
    arrows(camera.turn, title="Turn", scopes=_THREE_D, hint="turn"),
    family(_ZOOM_KEYS, camera.zoom, title="Zoom the 3D view {}", scopes=_THREE_D, hint="zoom"),
    single("0", camera.reset, title="Turn the 3D view back to its start", scopes=_THREE_D),
    single(
        "y",
        camera.next_second_axis,
        title="Put another predictor on the second axis",
        scopes=_THREE_D,
        hint="other axis",
        hint_if=has_third_predictor,
    ),
)

_ALGEBRA_PAGE = (arrows(navigation.step_card, title="Next or previous card", scopes=(pages.ALGEBRA,), hint="card"),)

_ROWS_PAGE = (
    arrows(selection.move_in_table, title="Choose a row and a column", scopes=_ROWS, hint="move"),
    single("space", selection.sort_table, title="Sort by the column", scopes=_ROWS, hint="sort", alias="enter"),
    single(
        "=",
        retyping.retype_cell,
        title="Retype the cell",
        scopes=_ROWS,
        hint="retype",
        hint_if=can_retype,
        needs_focus=True,
    ),
    family(
        (Variant("<", "up", -1, alias="pageup"), Variant(">", "down", 1, alias="pagedown")),
        selection.page_table,
        title="Page {}",
        scopes=_ROWS,
        hint="page",
    ),
    family(
        (Variant("g", "first", -1, alias="home"), Variant("G", "last", 1, alias="end")),
        selection.jump_in_table,
        title="Go to the {} row",
        scopes=_ROWS,
    ),
)

_EVERYWHERE = (
    family(_PAGE_KEYS, navigation.show_page, title="View {}"),
    single("tab", partial(navigation.step_pane, count=1), title="Next pane", hint="pane"),
    single("shift+tab", partial(navigation.step_pane, count=-1), title="Previous pane"),
    single("z", navigation.toggle_maximised, title="Fill the screen with this pane, or stop", hint="enlarge"),
    single("escape", navigation.cancel, title="Cancel"),
    single("u", history.undo, title="Undo", hint="undo", hint_if=can_undo),
    single("U", history.redo, title="Redo"),
    single("O", opening.open_menu, title="Open a file, a sample or earlier work"),
    single("S", opening.ask_for_simulation, title="Simulate data"),
    single("d", describing.describe_data, title="Describe the data, and how it was read"),
    single("s", exporting.save_exploration, title="Save the exploration"),
    single("e", exporting.export_menu, title="Export", hint="export"),
    single("?", _show_help, title="Help", hint="help"),
    single(":", _show_palette, title="Command palette", alias="ctrl+p", in_palette=False),
    single("ctrl+z", lambda state: state.with_effect("suspend"), title="Suspend"),
    single("ctrl+l", lambda state: state.with_effect("repaint"), title="Redraw the screen"),
    single("q", lambda state: state.with_effect("quit"), title="Quit", hint="quit", alias="ctrl+c"),
)

_THE_LESSON = (
    family(
        (Variant("enter", "next", 1), Variant("backspace", "previous", -1)),
        lesson.move_by,
        title="{} step of the lesson",
        scopes=(Mode.LESSON,),
    ),
    single("Q", lesson.start_or_leave, title="Start or leave the lesson"),
    single("J", lesson.choose_step, title="Jump to a step of the lesson"),
)

GROUPS: dict[str, tuple[Command, ...]] = {
    "Points": _POINTS,
    "Your line": _YOUR_LINE,
    "The picture": _THE_PICTURE,
    "The model": _THE_MODEL,
    "3D": _THREE_D_PAGE,
    "Algebra": _ALGEBRA_PAGE,
    "Rows": _ROWS_PAGE,
    "Everywhere": _EVERYWHERE,
    "The lesson": _THE_LESSON,
}
COMMANDS: tuple[Command, ...] = tuple(command for commands in GROUPS.values() for command in commands)
