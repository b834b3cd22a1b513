"""What the user has asked of the model in the app, for the report that is exported from there."""

from tui_regress.formula.terms import Variable
from tui_regress.regression.effects import value_text
from tui_regress.regression.profiles import held_values
from tui_regress.report.summary import Summary
from tui_regress.state.state import State


def summary_with_answers(state: State) -> Summary:
    fragility = state.current_fragility
    return Summary(
        state.doc,
        fragilities=(fragility,) if fragility else (),
        means_of=_open_category(state),
        solution=_solution(state),
    )


def _open_category(state: State) -> Variable | None:
    labels = [term.label for term in state.request.formula.terms]
    if state.view.open_term not in labels:
        return None
    from tui_regress.views.term_lines import category_of  # late, since a plain report opens no term

    return category_of(state.model, labels.index(state.view.open_term))


def _solution(state: State) -> tuple[str, ...]:
    target = state.view.target
    if target is None:
        return ()
    from tui_regress.views.solved import solution_sentences  # late, since a plain report solves for nothing

    sentences = solution_sentences(state)
    if not sentences:
        return ()
    others = [
        f"{name} = {value_text(state.model, name, value)}"
        for name, value in held_values(state.model, state.view.held).items()
        if name != target.predictor
    ]
    return (*sentences, f"with {', '.join(others)}") if others else tuple(sentences)
