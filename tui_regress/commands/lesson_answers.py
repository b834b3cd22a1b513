"""Asks for a student's predictions, and saves the record of them."""

import math
import os
from functools import partial
from pathlib import Path

from tui_regress.base.errors import InputError
from tui_regress.commands.paths import path_prompt
from tui_regress.lessons import record
from tui_regress.lessons.reading import LONGEST_PREDICTION
from tui_regress.state.dialogs import Menu, MenuItem, Prompt
from tui_regress.state.effects import Task
from tui_regress.state.lesson import Progress, Question, StepResult
from tui_regress.state.state import Action, State

_RECORD_FILE = "answers.txt"


def ask_for_prediction(question: Question, state: State) -> State:
    """The question stays in the strip, and the dialog docks under it so as not to cover the picture."""
    title = record.YOUR_PREDICTION
    if not question.choices:
        return state.with_dialog(Prompt(title, "Type a number, or nothing to pass.", _predict_number, docked=True))
    items = [MenuItem(choice, "", partial(_predict, choice)) for choice in question.choices]
    items.append(MenuItem("Pass", "", partial(_predict, "")))
    # The cursor starts on Pass, so that skipping along with Enter records no answer that was not meant.
    menu: Menu[State] = Menu(title, items, searchable=False, docked=True, cursor=len(items) - 1)
    return state.with_dialog(menu)


def _predict(prediction: str, state: State) -> State:
    assert state.lesson is not None
    return state.with_progress(state.lesson.progress.with_result(StepResult(prediction=prediction)))


def _predict_number(state: State, text: str) -> State:
    text = text.strip()
    if text and (len(text) > LONGEST_PREDICTION or not _is_number(text)):
        raise InputError("Type one number, such as 0.5")
    return _predict(text, state)


def _is_number(text: str) -> bool:
    """It is kept as it was typed, so a decimal comma or a percent sign does no harm."""
    try:
        return math.isfinite(float(text.removesuffix("%").replace(",", ".")))
    except ValueError:
        return False


def ask_where_to_save(progress: Progress, state: State) -> State:
    return state.with_dialog(path_prompt("Your answers", "Save as", partial(_save_record, progress), _RECORD_FILE))


def _save_record(progress: Progress, state: State, text: str) -> State:
    path = Path(os.path.expanduser(text.strip()))
    if not path.name or "\0" in text:
        raise InputError("Give a name for the file.")
    if os.path.lexists(path):
        raise InputError(f"{path.name} exists. Give another name.")

    def write() -> Action:
        try:
            with path.open("x", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in record.record_lines(progress))
        except OSError as error:
            raise InputError(f"could not write {path}: {error.strerror}") from None
        return lambda now: now.saying(f"Saved your answers in {path}.")

    return state.with_effect(Task(record.SAVING_ANSWERS, write))
