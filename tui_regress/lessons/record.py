"""A student's predictions beside what happened: for the strip, and as a record to hand in."""

import time

from tui_regress.base.text import printable
from tui_regress.state.lesson import Progress, Step, StepResult

SAVING_ANSWERS = "Saving your answers"  # the label of the task
YOUR_PREDICTION = "Your prediction"  # the title of the dialog


def comparison(prediction: str | None, outcome: str) -> str:
    said = f"You said: {prediction}." if prediction else "You made no prediction."
    if not outcome:
        return said
    if prediction == outcome:
        return f"{said} So it was."
    return f"{said} It was: {outcome}."


def score(progress: Progress) -> str:
    steps = progress.lesson.steps
    with_task = [number for number, step in enumerate(steps) if step.goal]
    done = [number for number in with_task if progress.results.get(number, StepResult()).was_done]
    return f"{len(done)} of {len(with_task)} tasks done"


def has_answers(progress: Progress) -> bool:
    return progress.is_finished or any(result.prediction for result in progress.results.values())


def record_lines(progress: Progress) -> list[str]:
    lines = [f"{progress.lesson.title}: {score(progress)}, {time.strftime('%Y-%m-%d %H:%M')}"]
    not_done = []
    for number, step in enumerate(progress.lesson.steps):
        result = progress.results.get(number, StepResult())
        if result.prediction is not None:
            lines += _answer_lines(number, step, result)
        if step.goal and not result.was_done:
            not_done.append(str(number + 1))
    if not_done:
        lines.append(f"Steps not done: {', '.join(not_done)}")
    return [printable(line) for line in lines]


def _answer_lines(number: int, step: Step, result: StepResult) -> list[str]:
    if step.question is None:
        return []
    return [f"{number + 1}. {step.question.text}", f"   {comparison(result.prediction, result.outcome)}"]
