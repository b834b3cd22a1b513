"""Every command, once. Keys, hints, help, the palette and the manual's key table all come from here."""

from functools import partial

from tui_regress.commands import (
    axes,
    camera,
    column_search,
    data_page,
    describing,
    editing,
    error_menu,
    exporting,
    filtering,
    findings,
    help_and_palette,
    history,
    influence,
    lesson,
    line,
    modelling,
    moving,
    navigation,
    noise,
    on_selected,
    opening,
    picture,
    predicting,
    retyping,
    sampling,
    selection,
    terms,
    typed_table,
)
from tui_regress.commands.availability import (
    can_retype,
    can_undo,
    has_line,
    has_models_with_other_rows,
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
_DATA = (pages.DATA,)
_SCATTERS = (PaneKind.DATA, PaneKind.FIGURES, pages.CHECK)
_PREDICT = (PaneKind.PREDICT,)
_MODELS_TRIED = (PaneKind.MODELS_TRIED,)
_SLIDERS = (PaneKind.SLIDERS,)
_LOSS_MAP = (PaneKind.LOSS_MAP,)
_SLOPES = (PaneKind.SLOPES,)
_GRABBING = (Mode.GRABBING,)

_ZOOM_KEYS = (Variant("+", "in", 1), Variant("-", "out", -1))
_PAGE_KEYS = tuple(Variant(str(number), page.name, page) for number, page in enumerate(pages.PAGES, start=1))


def _show_help(state: State) -> State:
    return help_and_palette.show_help(state, GROUPS)


def _choose_use(state: State) -> State:
    from tui_regress.commands.column_menu import choose_use  # late, so that starting does not wait for it

    return choose_use(state)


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
    single("enter", on_selected.row_menu, title="Choose what to do with the selected row", in_palette=False),
    single("x", editing.toggle_excluded, title="Exclude or restore the selected row", hint="exclude"),
    single(
        "a",
        typed_table.add_rows_or_point,
        title="Add a point; in a typed table, type more rows",
        scopes=(pages.FIT, pages.ROWS),
        hint="add rows",
        hint_if=typed_table.is_typed,
    ),
    single(
        "D",
        typed_table.delete_row,
        title="Delete the selected row of a typed table",
        scopes=(pages.FIT, pages.ROWS),
        hint="delete",
        hint_if=typed_table.has_typed_rows,
        alias="delete",
    ),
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
    arrows(line.slide, title="On the sliders: choose and slide", scopes=_SLIDERS, hint="slide", hint_if=has_line),
    arrows(line.walk_on_map, title="On the map: walk the dot", scopes=_LOSS_MAP, hint="walk", hint_if=has_line),
    single("enter", line.ask_for_line, title="On the sliders: type w and b", scopes=_SLIDERS, in_palette=False),
    single("enter", line.descend, title="On the map: step downhill", scopes=_LOSS_MAP, in_palette=False),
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
    family(
        (Variant("{", "lower", -1), Variant("}", "raise", 1)),
        editing.step_true_slope,
        title="{} the true slope of simulated data",
    ),
)

_OTHER_SAMPLES = (
    single("N", sampling.draw, title="Draw a new sample, and see how its slope varies", scopes=_FIT, hint="one more"),
    single(
        "space",
        partial(sampling.draw, count=sampling.MANY),
        title=f"Among the slopes: draw {sampling.MANY} more",
        scopes=_SLOPES,
        hint=f"{sampling.MANY} more",
        alias="enter",
    ),
    single(
        "y",
        sampling.switch_kind,
        title="Shuffle y for the slopes of no effect, or go back to samples",
        scopes=_SLOPES,
        hint="shuffle or sample",
        in_palette=False,
    ),
    single("escape", sampling.leave, title="Go back to the plot", scopes=_SLOPES, hint="back", in_palette=False),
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
    single("enter", axes.toggle_panning, title="Stop panning", scopes=(Mode.PANNING,), in_palette=False),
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
        terms.step_line,
        title="In the summary: select a line",
        scopes=(PaneKind.SUMMARY,),
        hint="term",
    ),
    single(
        "space",
        terms.open_or_fold,
        title="Open the term to its means or slopes, or fold it",
        scopes=(PaneKind.SUMMARY,),
        hint="open/fold",
        hint_if=terms.is_on_term_that_opens,
        needs_focus=True,
    ),
    single(
        "enter",
        on_selected.open_or_plot_term,
        title="The same; a term that does not open is plotted in the Fit view",
        scopes=(PaneKind.SUMMARY,),
        in_palette=False,
    ),
    single(
        "b",
        terms.choose_baseline,
        title="Make a level the baseline",
        scopes=(PaneKind.SUMMARY,),
        hint="baseline",
        hint_if=terms.is_on_category,
        needs_focus=True,
    ),
    arrows(terms.step_effect, title="In the plot of effects: select one", scopes=(PaneKind.EFFECTS,), hint="effect"),
    single("enter", on_selected.plot_effect, title="Plot it in Fit", scopes=(PaneKind.EFFECTS,), in_palette=False),
    single("v", column_search.choose_variables, title="Choose the variables, by typing their names", hint="variables"),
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
        title="Type a value to predict at; on the response, solve for x",
        scopes=_PREDICT,
        hint="type",
        hint_if=has_predictor,
        alias="space",
    ),
    single("enter", predicting.type_held, title="In Predict: type a value", scopes=_PREDICT, in_palette=False),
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
    single(
        "D",
        modelling.forget_tried,
        title="Drop it from the list",
        alias="delete",
        scopes=_MODELS_TRIED,
        hint="drop",
        hint_if=has_other_model,
        needs_focus=True,
    ),
    single(
        "=",
        modelling.toggle_shared_rows,
        title="Compare the models on their shared rows, or on their own",
        scopes=_MODELS_TRIED,
        hint="shared rows",
        hint_if=has_models_with_other_rows,
    ),
)

_CHECK_PAGE = (
    arrows(
        findings.step_finding,
        title="In Findings: choose one",
        scopes=(PaneKind.FINDINGS,),
        hint="finding",
        hint_if=findings.has_other_finding,
    ),
    single(
        "enter",
        findings.apply_remedy,
        title="Apply the marked finding's remedy",
        scopes=(pages.CHECK,),
        hint="remedy",
        hint_if=findings.has_remedy,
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

_ALGEBRA_PAGE = (
    arrows(navigation.step_card, title="Next or previous card", scopes=(pages.ALGEBRA,), hint="card"),
    single(
        "enter", partial(navigation.step_pane, count=1), title="Next card", scopes=(pages.ALGEBRA,), in_palette=False
    ),
)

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

_DATA_PAGE = (
    arrows(data_page.move_highlight, title="Highlight a column, or turn the page", scopes=_DATA, hint="column"),
    single(
        "space",
        data_page.toggle_predictor,
        title="Add the column to the model, or drop it",
        scopes=_DATA,
        hint="add/drop",
        hint_if=data_page.is_off_response,
        alias="enter",
        needs_focus=True,
    ),
    single(
        "y",
        data_page.make_response,
        title="Make the column the response",
        scopes=_DATA,
        hint="response",
        hint_if=data_page.is_off_response,
        needs_focus=True,
    ),
    single(
        "t",
        _choose_use,
        title="Transform the column, or absorb, cluster or weight by it",
        scopes=_DATA,
        hint="transform",
        needs_focus=True,
    ),
    single(
        "c",
        data_page.toggle_correlations,
        title="A column's correlations with the others, or its plot",
        scopes=_DATA,
        hint="correlations",
    ),
    single("/", column_search.find_column, title="Find a column", scopes=(PaneKind.COLUMN_LIST,), hint="search"),
    family(
        (Variant("<", "previous", -1, alias="pageup"), Variant(">", "next", 1, alias="pagedown")),
        data_page.turn_page,
        title="{} page of columns",
        scopes=_DATA,
    ),
    family(
        (Variant("g", "first", -1, alias="home"), Variant("G", "last", 1, alias="end")),
        data_page.jump,
        title="Go to the {} column",
        scopes=_DATA,
    ),
    arrows(
        data_page.select_nearest, title="In the plot: select a point", scopes=(PaneKind.COLUMN_PLOT,), hint="select"
    ),
    arrows(
        data_page.step_correlation, title="In the correlations: scroll", scopes=(PaneKind.CORRELATIONS,), hint="scroll"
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
    single("R", lesson.reset_step, title="Reset this step of the lesson", scopes=(Mode.LESSON,)),
    single("Q", lesson.start_or_leave, title="Start or leave the lesson"),
    single("J", lesson.choose_step, title="Jump to a step, choose a lesson, or save your answers"),
)

GROUPS: dict[str, tuple[Command, ...]] = {
    "Points": _POINTS,
    "Your line": _YOUR_LINE,
    "Other samples": _OTHER_SAMPLES,
    "The picture": _THE_PICTURE,
    "The model": _THE_MODEL,
    "Check": _CHECK_PAGE,
    "3D": _THREE_D_PAGE,
    "Algebra": _ALGEBRA_PAGE,
    "Rows": _ROWS_PAGE,
    "Data": _DATA_PAGE,
    "Everywhere": _EVERYWHERE,
    "The lesson": _THE_LESSON,
}
COMMANDS: tuple[Command, ...] = tuple(command for commands in GROUPS.values() for command in commands)
