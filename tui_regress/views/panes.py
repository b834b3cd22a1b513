"""The identities of panes."""

from enum import Enum, auto
from typing import NamedTuple


class PaneKind(Enum):
    WHOLE_PAGE = auto()  # the only pane of a page that has one
    DATA = auto()
    SLIDERS = auto()
    LOSS_MAP = auto()
    FIGURES = auto()
    SUMMARY = auto()
    PREDICT = auto()
    MODELS_TRIED = auto()
    DIAGNOSTIC = auto()
    FINDINGS = auto()
    ALGEBRA_CARD = auto()


class PaneId(NamedTuple):
    kind: PaneKind
    number: int = 0  # from 0: of a card, or of a plot in `regression.diagnostics.diagnostics_of`


WHOLE_PAGE = PaneId(PaneKind.WHOLE_PAGE)
DATA = PaneId(PaneKind.DATA)
SLIDERS = PaneId(PaneKind.SLIDERS)
LOSS_MAP = PaneId(PaneKind.LOSS_MAP)
FIGURES = PaneId(PaneKind.FIGURES)
SUMMARY = PaneId(PaneKind.SUMMARY)
PREDICT = PaneId(PaneKind.PREDICT)
MODELS_TRIED = PaneId(PaneKind.MODELS_TRIED)
FINDINGS = PaneId(PaneKind.FINDINGS)
