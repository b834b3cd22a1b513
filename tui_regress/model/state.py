"""The whole of an exploration, as one frozen value."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from tui_regress.data.edits import Edits
from tui_regress.data.table import Table
from tui_regress.formula.terms import Formula
from tui_regress.model.fitted import Model, model_of
from tui_regress.model.source import Dataset
from tui_regress.model.window import Window
from tui_regress.stats.line import Line
from tui_regress.stats.losses import Loss

if TYPE_CHECKING:
    from tui_regress.model.dialogs import Dialog
    from tui_regress.model.effects import Effect
    from tui_regress.model.sensitivity import Sensitivity

Page = Literal["Fit", "Model", "Check", "3D", "Algebra", "Rows"]
PAGES: tuple[Page, ...] = ("Fit", "Model", "Check", "3D", "Algebra", "Rows")


@dataclass(frozen=True)
class Document:
    """What undo covers."""

    data: Dataset
    formula: Formula
    edits: Edits = field(default_factory=Edits)
    robust: bool = False
    loss: Loss = "squared"
    predictor: str | None = None  # on the x axis; None for the first
    line: Line | None = None  # yours; None while it lies on the fit
    trail: tuple[Line, ...] = ()  # where gradient steps came from
    draws: tuple[Line, ...] = ()  # fits to other samples

    @property
    def table(self) -> Table:
        return self.data.table

    @property
    def row_count(self) -> int:
        return len(self.data.table) + self.edits.added

    @property
    def model(self) -> Model:
        return model_of(self.data.table, self.formula, self.edits)


@dataclass(frozen=True)
class View:
    """How the document is shown. None leaves a choice to the data."""

    page: Page = "Fit"
    focus: int = 0  # the pane, or in Check and Algebra the plot or card
    maximised: bool = False
    selected: int = 0
    window: Window | None = None
    zoomed: bool = False
    map_window: Window | None = None
    pivot_at_mean: bool | None = None
    step: int = 0  # notches coarser than the data's own step
    rate: int = 0  # likewise for the learning rate
    adjuster: Literal["w", "b"] = "w"
    residuals: Literal["squares", "lines", "off"] = "squares"
    show_map: bool = True
    show_best: bool = True
    bands: bool = False
    previewing: bool = False  # the sidebar has room for what the selected row does to the fit
    raw_y: bool = False
    group: int = 0  # which category has a line for each level; one past the last for none
    term: int = 1
    held: tuple[tuple[str, float], ...] = ()
    held_cursor: int = 0
    tried: tuple[str, ...] = ()
    tried_cursor: int = 0
    pair: int = 0
    yaw: int = 35
    pitch: int = 20
    nearness: int = 0
    column: int = 0
    sort: tuple[str, bool] | None = None  # (column, descending)


class Step(NamedTuple):
    """A place in the undo history. The view is kept for its selection and axes."""

    doc: Document
    view: View


class Gesture(NamedTuple):
    """The last key that changed the document, so that a held key becomes one step."""

    command: str
    time: float
    may_be_first_repeat: bool


class LessonPlace(NamedTuple):
    step: int
    done: bool
    start: Document  # as the step began
    own: State  # the user's work, which comes back on leaving


@dataclass(frozen=True, eq=False)
class State:
    doc: Document
    view: View = field(default_factory=View)
    size: tuple[int, int] = (80, 24)
    past: tuple[Step, ...] = ()
    future: tuple[Step, ...] = ()
    gesture: Gesture | None = None
    grabbed: Step | None = None  # how things stood when the point was picked up
    panning: bool = False
    ranked: tuple[Model, int] | None = None  # how far `i` has stepped through this model's ranking
    sensitivity: Sensitivity | None = None
    message: str = ""
    dialog: Dialog | None = None
    effect: Effect | None = None
    lesson: LessonPlace | None = None
    lesson_bookmark: int = 0
    saved_as: str = ""

    def with_doc(self, **changes: Any) -> State:
        return replace(self, doc=replace(self.doc, **changes))

    def with_view(self, **changes: Any) -> State:
        return replace(self, view=replace(self.view, **changes))

    def saying(self, message: str) -> State:
        return replace(self, message=message)

    @property
    def tried(self) -> tuple[str, ...]:
        """The formulas tried, the current one among them."""
        return tuple(dict.fromkeys((*self.view.tried, self.doc.formula.text)))

    @property
    def own_work(self) -> State:
        return self.lesson.own if self.lesson else self
