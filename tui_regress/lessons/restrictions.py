"""What a step refuses: acting before its question is answered, and all that gives a hidden best line away.

A command is judged by what it would change, so the palette and the keys are held to the same rules.
"""

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.lessons.goals import wanted_for
from tui_regress.lessons.record import SAVING_ANSWERS, YOUR_PREDICTION
from tui_regress.state.dialogs import Menu, Prompt
from tui_regress.state.effects import Copy, Export, Task
from tui_regress.state.lesson import Step
from tui_regress.state.state import State


def check_allowed(before: State, after: State) -> None:
    """Raises `InputError`."""
    if before.lesson is None or after.lesson is not before.lesson:  # moving about in the lesson is always allowed
        return
    progress = before.lesson.progress
    step = progress.step
    if progress.awaits_prediction:
        if _does_more_than_look(before, after) or _asks_about_fit(before, after):
            raise InputError("Make your prediction first: press enter.")
    elif step.best_line == "hidden" and _gives_best_line_away(before, after, step):
        raise InputError("That would give away the best line, which this step hides.")
    elif step.best_line == "on request" and not after.view.show_best and after.view.page != before.view.page:
        raise InputError("That would give away the best line. o shows it first.")


def _does_more_than_look(before: State, after: State) -> bool:
    view = before.view
    unmoved = replace(after.view, selected=view.selected, window=view.window, zoomed=view.zoomed)
    return after.doc != before.doc or unmoved != view or after.grabbed is not None


def _gives_best_line_away(before: State, after: State, step: Step) -> bool:
    has_map = step.picture != "plot" or wanted_for("view", step.goal) == "map"
    has_descent = any(condition.name == "gradient_steps" for condition in step.goal)
    return (
        after.view.show_best
        or after.view.page != before.view.page
        or after.doc.line is None
        or (after.view.show_map and not has_map)
        or (bool(after.doc.descent_trail) and not has_descent)
        or _asks_about_fit(before, after)
    )


def _asks_about_fit(before: State, after: State) -> bool:
    """The docked dialogs, except a prediction's, preview a model, and exports and tasks report on one."""
    effect = after.effect
    is_report = isinstance(effect, Export | Copy) or (isinstance(effect, Task) and effect.label != SAVING_ANSWERS)
    dialog = after.dialog
    is_preview = isinstance(dialog, Menu | Prompt) and dialog.docked and dialog.title != YOUR_PREDICTION
    return is_report or is_preview or after.influence_place != before.influence_place
