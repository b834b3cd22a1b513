"""The 3D page: points about the fitted surface, or with one predictor the loss bowl."""

from tui_regress.base.records import replace
from tui_regress.base.rect import Rect, Size
from tui_regress.draw import ink
from tui_regress.draw.pages.three_d.bowl_table import TABLE_COLUMNS, TABLE_ROWS, write_bowl_table
from tui_regress.draw.pages.three_d.scene import paint_scene
from tui_regress.draw.pane import Painter, Pane
from tui_regress.state.state import State
from tui_regress.views.current_picture import FigureSource, without_yours_on_best
from tui_regress.views.hand_fit import HandFit, hand_fit
from tui_regress.views.marks import Picture
from tui_regress.views.panes import PaneKind
from tui_regress.views.three_d.loss_bowl import lines_on_bowl
from tui_regress.views.three_d.picture import shows_surface, three_d_picture, why_no_scene

_SMALLEST_SIZE = Size(12, 5)
_NARROWEST_BOWL_BESIDE_TABLE = 44
_WIDEST_BOWL_PER_ROW = 4  # columns; past this the table would be far from it
_FLOOR_AXES = 2


def paint_three_d(pane: Pane) -> None:
    if pane.frame.width < _SMALLEST_SIZE.width or pane.frame.height < _SMALLEST_SIZE.height:
        pane.border("3D")
        return
    inside = pane.frame.rect.inside
    if shows_surface(pane.state):
        holds_predictors = len(pane.state.model.formula.predictors) > _FLOOR_AXES
        _paint(pane, inside, note_rows=1 if holds_predictors else 0)
        return
    hand = hand_fit(pane.state)
    if hand:
        _paint_bowl(pane, inside, hand)
    else:
        pane.border("3D").centred(why_no_scene(pane.state))


def _paint_bowl(pane: Pane, inside: Rect, hand: HandFit) -> None:
    """Where the table has no room, the picture's notes give its figures."""
    scene, table = inside.cut_right(TABLE_COLUMNS)
    if scene.width < _NARROWEST_BOWL_BESIDE_TABLE or table.height < TABLE_ROWS:
        _paint(pane, inside, note_rows=len(lines_on_bowl(hand)))
        return
    spare_columns = max(scene.width - _WIDEST_BOWL_PER_ROW * scene.height, 0) // 2
    scene = scene._replace(left=scene.left + spare_columns, width=scene.width - 2 * spare_columns)
    _paint(pane, scene, note_rows=0)
    top = table.top + (table.height - TABLE_ROWS) // 2
    write_bowl_table(pane.frame.part(Rect(scene.left + scene.width, top, TABLE_COLUMNS, TABLE_ROWS)), hand)


def _paint(pane: Pane, area: Rect, note_rows: int) -> None:
    """The notes go above the scene."""
    size = Size(area.width, area.height - note_rows)
    picture = three_d_picture(pane.state, size)
    paint_scene(pane, pane.frame.part(Rect(area.left, area.top + note_rows, *size)), replace(picture, notes=()))
    for row, note in enumerate(picture.notes[:note_rows], area.top):
        pane.frame.write_all(area.left + 1, row, [(note, ink.QUIET)], margin=2)


def _pictures_for_print(state: State) -> list[Picture]:
    return [without_yours_on_best(state, three_d_picture(state))]


PAINTERS: dict[PaneKind, Painter] = {PaneKind.WHOLE_PAGE: paint_three_d}
FIGURES = (FigureSource(name="3d", pane=PaneKind.WHOLE_PAGE, pictures=_pictures_for_print),)
