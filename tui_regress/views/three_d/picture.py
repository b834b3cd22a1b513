"""Which scene the 3D page shows: the fitted surface, or with one predictor the loss bowl."""

from tui_regress.base.errors import InputError
from tui_regress.base.rect import Size
from tui_regress.state.state import State
from tui_regress.views.hand_fit import hand_fit
from tui_regress.views.marks import Picture
from tui_regress.views.model_slice import slice_of
from tui_regress.views.three_d.camera import camera_for
from tui_regress.views.three_d.loss_bowl import bowl_picture
from tui_regress.views.three_d.surface import surface_picture


def shows_surface(state: State) -> bool:
    return len(state.model.formula.predictors) > 1 and state.model.fit.n > 0


def why_no_scene(state: State) -> str:
    return f"{slice_of(state).why_no_line} With two predictors (v), the surface shows here."


def three_d_picture(state: State, size: Size | None = None) -> Picture:
    """Its labels are laid out for `size` cells, or with none for a figure."""
    if shows_surface(state):
        return surface_picture(state, camera_for(state.view, size))
    hand = hand_fit(state)
    if hand is None:
        raise InputError(why_no_scene(state))
    return bowl_picture(hand, size)
