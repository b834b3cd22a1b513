"""The identities of panes."""

from enum import Enum, auto
from typing import NamedTuple


class PaneKind(Enum):
    WHOLE_PAGE = auto()  # the only pane of a page that has one
    DATA = auto()
    SLIDERS = auto()
    LOSS_MAP = auto()
    FIGURES = auto()
    SAMPLE = auto()
    SLOPES = auto()
    INTERVALS = auto()
    SLOPE_FIGURES = auto()
    SUMMARY = auto()
    PREDICT = auto()
    MODELS_TRIED = auto()
    EFFECTS = auto()
    MEANS = auto()
    DIAGNOSTIC = auto()
    FINDINGS = auto()
    ALGEBRA_CARD = auto()
    COLUMN_LIST = auto()
    COLUMN_PLOT = auto()
    CORRELATIONS = auto()
    COLUMN_DETAILS = auto()


class PaneId(NamedTuple):
    kind: PaneKind
    number: int = 0  # from 0: of a card, or of a plot in `views.check_plots`


WHOLE_PAGE = PaneId(PaneKind.WHOLE_PAGE)
DATA = PaneId(PaneKind.DATA)
SLIDERS = PaneId(PaneKind.SLIDERS)
LOSS_MAP = PaneId(PaneKind.LOSS_MAP)
FIGURES = PaneId(PaneKind.FIGURES)
SAMPLE = PaneId(PaneKind.SAMPLE)
SLOPES = PaneId(PaneKind.SLOPES)
INTERVALS = PaneId(PaneKind.INTERVALS)
SLOPE_FIGURES = PaneId(PaneKind.SLOPE_FIGURES)
SUMMARY = PaneId(PaneKind.SUMMARY)
PREDICT = PaneId(PaneKind.PREDICT)
MODELS_TRIED = PaneId(PaneKind.MODELS_TRIED)
EFFECTS = PaneId(PaneKind.EFFECTS)
MEANS = PaneId(PaneKind.MEANS)
FINDINGS = PaneId(PaneKind.FINDINGS)
COLUMN_LIST = PaneId(PaneKind.COLUMN_LIST)
COLUMN_PLOT = PaneId(PaneKind.COLUMN_PLOT)
CORRELATIONS = PaneId(PaneKind.CORRELATIONS)
COLUMN_DETAILS = PaneId(PaneKind.COLUMN_DETAILS)
