"""The Algebra page: the mathematics of least squares, in this data's numbers."""

from tui_regress.base.text import shorten
from tui_regress.draw import ink
from tui_regress.draw.pages.algebra import equation_cards, geometry_cards, sums_card
from tui_regress.draw.pages.algebra.card import Card
from tui_regress.draw.pages.algebra.notation import reminder
from tui_regress.draw.pane import Painter, Pane
from tui_regress.regression.results import model_result
from tui_regress.views.algebra import algebra_of
from tui_regress.views.panes import PaneKind

_TITLE_MARGINS = 4

CARDS = (
    ("The model", equation_cards.write_model),
    ("Zero derivatives", sums_card.write_zero_derivatives),
    ("Too many equations", equation_cards.write_system),
    ("The normal equations", equation_cards.write_normal_equations),
    ("The solution", equation_cards.write_solution),
    ("The pseudoinverse", equation_cards.write_pseudoinverse),
    ("A right angle", geometry_cards.write_right_angle),
    ("Sums of squares", geometry_cards.write_sums_of_squares),
)


def paint_card(pane: Pane) -> None:
    title, write = CARDS[pane.id.number]
    title = f"{pane.id.number + 1}/{len(CARDS)} {title}"
    inside = pane.border(title)
    room = pane.frame.room_beside_caption(len(title) + _TITLE_MARGINS)
    pane.frame.caption([(shorten(reminder(pane.state.model), room), ink.ACCENT)], top=True, right=True)
    if model_result(pane.state.model).rank:
        write(Card(inside, pane.glyphs), algebra_of(pane.state))
    else:
        inside.centred("There is nothing to solve: no rows are left, or every column is zero.")


PAINTERS: dict[PaneKind, Painter] = {PaneKind.ALGEBRA_CARD: paint_card}
