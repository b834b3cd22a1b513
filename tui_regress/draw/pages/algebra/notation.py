"""The signs that the cards use, which differ under weights, and what they must say that X and y are."""

from typing import NamedTuple

from tui_regress.regression.model import Model


class Notation(NamedTuple):
    xt: str  # Xᵀ, as it stands before X, y or e
    total: str  # Σ, as it stands before a row's term


def notation_for(model: Model) -> Notation:
    if model.request.weights:
        return Notation(xt="XᵀW", total="Σw")
    return Notation(xt="Xᵀ", total="Σ")


def reminder(model: Model) -> str:
    """For every card's border. Empty if X and y are the data as it stands, and all rows weigh alike."""
    parts = []
    if model.request.weights:
        parts.append("weighted")
    if model.formula.offsets:
        parts.append("y less offset")
    if model.formula.absorbed:
        parts.append("effects taken out")
    return " · ".join(parts)


def what_x_and_y_are(model: Model) -> str:
    """Empty if they are the data as it stands."""
    sentences = []
    if model.formula.offsets:
        sentences.append("y has the offset taken off.")
    if model.formula.absorbed:
        sentences.append("X and y have the effects α taken out, and keep their means.")
    return " ".join(sentences)
