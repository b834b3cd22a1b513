"""The saved format, version 2. It says where the data is and what was done to it. It holds only data that was typed in.

These classes are the format and nothing else, so the program's own classes can change without changing it. A field
that is not here is refused, and one at its default is not written. So a field with a default can be added: an older
release then refuses exactly the files that use it. Any other change needs a new version and a migration.

Rows are numbered from 1, as on screen.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

FORMAT = "tui-regress exploration"
VERSION = 2

Count = Annotated[int, Meta(ge=0)]
RowNumber = Annotated[int, Meta(ge=1)]
SmallInteger = Annotated[int, Meta(ge=-360, le=360)]


class Record(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Header(Struct, frozen=True):
    """What every version has."""

    format: str
    version: RowNumber


class SavedOptions(Record, frozen=True):
    """The reading flags."""

    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    dates: str | None = None
    missing: tuple[str, ...] = ()
    skip: tuple[int, ...] = ()
    keep: tuple[int, ...] = ()
    text: tuple[str, ...] = ()
    literal: tuple[str, ...] = ()
    zero: tuple[str, ...] = ()
    fill: tuple[str, ...] = ()
    century: int | None = None
    times: str | None = None
    last: int | None = None
    member: str | None = None
    ignore: tuple[str, ...] = ()


class SavedSimulation(Record, frozen=True):
    n: int
    coefficients: tuple[float, ...]
    means: tuple[float, ...]
    spreads: tuple[float, ...]
    sigma: float
    seed: int
    even: bool = False


class SavedTypedRow(Record, frozen=True):
    values: tuple[float | None, ...]
    name: str = ""


class SavedTypedRows(Record, frozen=True):
    """Data that has no file."""

    columns: tuple[str, ...]
    rows: tuple[SavedTypedRow, ...] = ()
    has_names: bool = False


class SavedSource(Record, frozen=True):
    kind: Literal["file", "pipe", "memory", "sample", "simulation", "typed"]
    name: str = ""
    options: SavedOptions = field(default_factory=SavedOptions)
    simulation: SavedSimulation | None = None
    typed: SavedTypedRows | None = None
    relative_path: str = ""  # from the saved file to the data, so that the two can move together
    by_first_rules: bool = False  # read by the rules of the release that wrote version 1


class SavedChecksums(Record, frozen=True):
    """To know the data again, and the edited rows in data that has changed."""

    fingerprint: str
    row_count: Count
    column_names: tuple[str, ...] = ()
    row_checksum_columns: tuple[str, ...] = ()
    row_checksums: dict[int, str] = field(default_factory=dict)


class SavedCell(Record, frozen=True, array_like=True):
    row: RowNumber
    column: str
    # A string names a category's level. A number in a category is the place of the level in the data as it then was.
    value: float | str | None


class SavedNoise(Record, frozen=True):
    column: str
    size: float
    relative: bool


class SavedErrors(Record, frozen=True):
    kind: str = "classical"
    clusters: Annotated[tuple[str, ...], Meta(max_length=2)] = ()
    lags: Count | None = None

    def __post_init__(self) -> None:
        if (self.kind == "cluster") != bool(self.clusters):
            raise ValueError("clustered errors, and no others, name their clusters")


class SavedRequest(Record, frozen=True):
    formula: str
    where: str | None = None
    weights: str | None = None
    errors: SavedErrors = field(default_factory=SavedErrors)
    excluded: tuple[RowNumber, ...] = ()
    cells: tuple[SavedCell, ...] = ()
    added: Count = 0
    noise: Annotated[tuple[SavedNoise, ...], Meta(max_length=10_000)] = ()


class SavedLine(Record, frozen=True):
    slope: float
    x: float
    y: float


class SavedDraw(SavedLine, frozen=True):
    margin: Annotated[float, Meta(ge=0)] | None = None
    seed: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None


class SavedHandFit(Record, frozen=True):
    loss: Literal["squared", "absolute", "Huber", "perpendicular"] = "squared"
    predictor: str | None = None
    line: SavedLine | None = None
    descent_trail: tuple[SavedLine, ...] = ()
    sample_lines: tuple[SavedDraw, ...] = ()
    samples_are_shuffles: bool = False


class SavedSpan(Record, frozen=True):
    low: float
    high: float

    def __post_init__(self) -> None:
        if not self.low < self.high:
            raise ValueError("a range must run from low to high")


class SavedWindow(Record, frozen=True):
    x: SavedSpan
    y: SavedSpan


class SavedView(Record, frozen=True):
    page: str = "Fit"
    focus: int = 0
    maximised: bool = False
    selected_row: int = 1
    window: SavedWindow | None = None
    zoomed: bool = False
    map_window: SavedWindow | None = None
    pivot_at_mean: bool | None = None
    step_notches: SmallInteger = 0
    rate_notches: SmallInteger = 0
    adjuster: Literal["w", "b"] = "w"
    residuals: Literal["squares", "lines", "off"] = "squares"
    show_map: bool = True
    show_best: bool = True
    show_bands: bool = False
    show_influence: bool = False
    raw_y: bool = False
    group_cursor: int = 0
    coefficient_cursor: int = 1
    open_term: str = ""
    effect_cursor: int = 0
    target: tuple[str, float] | None = None
    held: tuple[tuple[str, float], ...] = ()
    held_cursor: int = 0
    finding_cursor: int = 0
    tried: tuple[str, ...] = ()
    tried_cursor: int = 0
    on_shared_rows: bool = False
    second_axis_cursor: int = 0
    yaw: SmallInteger = 35
    pitch: SmallInteger = 20
    zoom_notches: Annotated[int, Meta(ge=-50, le=50)] = 0  # much further out, the picture has no size
    column_cursor: int = 0
    sort: tuple[str, bool] | None = None  # the column's key, and whether it descends
    highlighted_column: str | None = None
    show_correlations: bool = False
    correlation_cursor: int = 0


class SavedExploration(Record, frozen=True, kw_only=True):
    format: str
    version: int
    source: SavedSource
    checksums: SavedChecksums
    request: SavedRequest
    first_formula: str
    # The values of `state.changes.Change`. They let copies be chosen and tidied without loading their data.
    changes: tuple[str, ...] = ()
    hand_fit: SavedHandFit = field(default_factory=SavedHandFit)
    view: SavedView = field(default_factory=SavedView)
