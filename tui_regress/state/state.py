"""The whole of the app, as one frozen value."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias, Unpack

from msgspec import Struct, field

from tui_regress.base.records import replace
from tui_regress.base.rect import Rect, Size
from tui_regress.files.source import Dataset, FileStamp
from tui_regress.regression.comparison import Comparison
from tui_regress.regression.fragility import Fragility
from tui_regress.regression.model import Model
from tui_regress.regression.request import ModelRequest
from tui_regress.state.dialogs import Menu, Prompt, Search, Sheet
from tui_regress.state.document import Document
from tui_regress.state.effects import Copy, Export, Task, TerminalEffect
from tui_regress.state.lesson import Progress, Scene
from tui_regress.state.view import View, ViewChanges

Action: TypeAlias = Callable[["State"], "State"]
Dialog: TypeAlias = Prompt["State"] | Menu["State"] | Search["State"] | Sheet
Effect: TypeAlias = Task["State"] | Export | Copy | TerminalEffect

_USUAL_SIZE = Size(80, 24)


class UndoStep(Struct, frozen=True):
    """How things stood before a change. The view is kept for its selection and axes."""

    doc: Document
    view: View


class LastEdit(Struct, frozen=True):
    """The last key that changed the document. It lets a held key become one step of undo."""

    key: str
    time: float
    may_be_first_repeat: bool


class InfluencePlace(Struct, frozen=True):
    """How far the user has stepped through a model's most influential rows."""

    request: ModelRequest
    rank: int


class MapWalk(Struct, frozen=True):
    """The arrows' last step on the loss map. It lets the next be as long, however the map has grown."""

    doc: Document  # that it led to; any other means that the walk is over
    pane: Rect
    cell_width: float
    cell_height: float
    is_on_map: bool  # whether the dot is still on the map as it was drawn


class LessonPlace(Struct, frozen=True):
    progress: Progress
    start: Scene  # of the present step
    own_work: "State"  # which comes back on leaving the lesson
    done: bool = False  # whether the step was ticked after the last command


class SavedFile(NamedTuple):
    """The file that this exploration was last saved to or opened from, which may be overwritten without asking."""

    path: str  # absolute
    stamp: FileStamp | None  # if the file's own differs, something else has written it since


class State(Struct, frozen=True, eq=False):
    doc: Document
    view: View = field(default_factory=View)
    size: Size = _USUAL_SIZE
    past: tuple[UndoStep, ...] = ()
    future: tuple[UndoStep, ...] = ()
    last_edit: LastEdit | None = None
    history_was_set: bool = False  # by the running command itself, as undo does, so its change is not a new step
    grabbed: UndoStep | None = None  # how things stood when the selected point was picked up
    panning: bool = False
    map_walk: MapWalk | None = None
    influence_place: InfluencePlace | None = None
    fragility: Fragility | None = None  # the last one checked, which may be of an earlier request
    fragility_cursor: int | None = None  # which of its rows the user has stepped to
    message: str = ""
    dialog: Dialog | None = None
    effect: Effect | None = None
    lesson: LessonPlace | None = None
    lessons_left: tuple[Progress, ...] = ()  # in this run, the latest last
    saved_file: SavedFile | None = None
    new_rows: Dataset | None = None  # the last that were read to be given predictions

    @property
    def request(self) -> ModelRequest:
        return self.doc.request

    @property
    def model(self) -> Model:
        return self.doc.model

    @property
    def tried(self) -> tuple[str, ...]:
        """The formulas tried, the current one among them."""
        return tuple(dict.fromkeys((*self.view.tried, self.request.formula.text)))

    @property
    def comparison(self) -> Comparison:
        return Comparison(self.request, self.tried, self.view.on_shared_rows)

    @property
    def current_fragility(self) -> Fragility | None:
        """The last one checked, if it is of the model as it stands."""
        if self.fragility and self.fragility.request == self.request:
            return self.fragility
        return None

    @property
    def own_work(self) -> "State":
        """This state, or during a lesson the one that the lesson interrupted."""
        return self.lesson.own_work if self.lesson else self

    @property
    def lessons_played(self) -> tuple[Progress, ...]:
        """In this run, the latest last."""
        return (*self.lessons_left, self.lesson.progress) if self.lesson else self.lessons_left

    def with_doc(self, doc: Document) -> "State":
        return replace(self, doc=doc)

    def with_request(self, request: ModelRequest) -> "State":
        return self.with_doc(self.doc.with_request(request))

    def with_view(self, **changes: Unpack[ViewChanges]) -> "State":
        return replace(self, view=replace(self.view, **changes))

    def with_progress(self, progress: Progress) -> "State":
        """In the lesson that is being played."""
        assert self.lesson is not None
        if progress is self.lesson.progress:
            return self
        return replace(self, lesson=replace(self.lesson, progress=progress))

    def with_dialog(self, dialog: Dialog | None) -> "State":
        return replace(self, dialog=dialog)

    def with_effect(self, effect: Effect | None) -> "State":
        return replace(self, effect=effect)

    def saying(self, message: str) -> "State":
        return replace(self, message=message)
