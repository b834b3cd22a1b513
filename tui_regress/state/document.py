"""The part of the state that undo covers. Its methods decide what else follows from each change."""

from msgspec import Struct

from tui_regress.base.records import replace
from tui_regress.data.table import Table
from tui_regress.regression.fitting import model_of
from tui_regress.regression.model import Model
from tui_regress.regression.request import ModelRequest
from tui_regress.stats.line import Line
from tui_regress.stats.losses import Loss

_CLASSROOM_LINE = Line(slope=0.3, x=0.0, y=3.2)  # poor enough to be worth improving
_LONGEST_TRAIL = 200
_MOST_SAMPLE_LINES = 200


def starting_line(request: ModelRequest) -> Line | None:
    """Where your line is when data is opened or reset."""
    if request.data.source.is_classroom and request.formula.text == "y ~ x":
        return _CLASSROOM_LINE
    return None


class Draw(Struct, frozen=True, kw_only=True):
    """The fit to another sample, or to a shuffle of y."""

    line: Line
    margin: float | None = None  # half the width of its slope's 95% interval, if it has one
    seed: int | None = None  # that makes its points again


class Document(Struct, frozen=True, kw_only=True):
    request: ModelRequest
    first_formula: str  # the text of the formula that the data was opened with
    formula_was_given: bool  # whether the user named that formula, or the program chose it
    loss: Loss = "squared"
    chosen_predictor: str | None = None  # for the x axis; None for the first
    line: Line | None = None  # yours; None while it follows the best line
    descent_trail: tuple[Line, ...] = ()  # where gradient steps came from
    draws: tuple[Draw, ...] = ()
    draws_are_shuffles: bool = False

    @property
    def sample_lines(self) -> tuple[Line, ...]:
        """Of the latest other samples: as many as the plot and the map can show."""
        if self.draws_are_shuffles:
            return ()
        return tuple(draw.line for draw in self.draws[-_MOST_SAMPLE_LINES:])

    @property
    def table(self) -> Table:
        return self.request.table

    @property
    def model(self) -> Model:
        return model_of(self.request)

    @property
    def predictor(self) -> str:
        """The column on the x axis. In a model with no predictor, that is the row number."""
        predictors = self.request.formula.predictors
        if self.chosen_predictor in predictors:
            return self.chosen_predictor
        return predictors[0] if predictors else self.table.row_number_name

    @property
    def response_column(self) -> str | None:
        """The one that noise and a point's height change. None where that is a category or a lag."""
        formula = self.request.formula
        name = formula.response.columns[0]
        is_lag = any(lag.name == name for lag in formula.lags)
        return None if is_lag or self.table.column(name).kind == "text" else name

    def with_request(self, request: ModelRequest) -> "Document":
        changed = replace(self, request=request)
        if request.formula != self.request.formula:
            return replace(changed, chosen_predictor=self.predictor).with_line_released()
        if not request.gives_same_line_as(self.request):
            return changed.without_traces()
        if request.errors != self.request.errors:  # which decide how samples are drawn, and their intervals
            return changed.with_draws((), are_shuffles=False)
        return changed

    def with_line(self, line: Line | None) -> "Document":
        return replace(self, line=line, descent_trail=())

    def with_gradient_step(self, start: Line, end: Line) -> "Document":
        trail = (*self.descent_trail, start)
        return replace(self, line=end, descent_trail=trail[-_LONGEST_TRAIL:])

    def with_draws(self, draws: tuple[Draw, ...], are_shuffles: bool) -> "Document":
        return replace(self, draws=draws, draws_are_shuffles=are_shuffles)

    def with_loss(self, loss: Loss) -> "Document":
        return replace(self, loss=loss).without_traces()

    def with_predictor(self, name: str) -> "Document":
        return replace(self, chosen_predictor=name).with_line_released()

    def with_line_released(self) -> "Document":
        """For when the picture shows other points, on which your line would mean nothing."""
        return replace(self, line=None).without_traces()

    def without_traces(self) -> "Document":
        """The descent's trail and the samples' lines belong to the loss surface that they were made on."""
        return replace(self, descent_trail=()).with_draws((), are_shuffles=False)
