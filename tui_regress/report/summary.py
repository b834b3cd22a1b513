"""Everything that a report says, gathered once for all of its forms."""

import math
from functools import cached_property

from msgspec import Struct

from tui_regress.base.numbers import brief
from tui_regress.base.text import counted
from tui_regress.formula.terms import Variable
from tui_regress.regression import results
from tui_regress.regression.error_notes import error_notes
from tui_regress.regression.errors.clustered import cluster_counts
from tui_regress.regression.errors.newey_west import NEWEY_WEST, lag_count
from tui_regress.regression.findings import Finding, can_be_checked, findings, what_was_checked
from tui_regress.regression.fitting import model_for_report
from tui_regress.regression.fragility import CAUTION, Fragility
from tui_regress.regression.model import Model
from tui_regress.regression.notes import STATUS_OF_REASON, row_name
from tui_regress.regression.request import ModelRequest
from tui_regress.report.finding_text import doubt_sentences, finding_sentences
from tui_regress.report.model_notes import model_notes
from tui_regress.state.document import Document
from tui_regress.state.state import State
from tui_regress.stats.inference import FTest

_MOST_INFLUENTIAL_ROWS = 3


class InfluentialRow(Struct, frozen=True):
    row: int  # from 0
    cooks_distance: float
    leverage: float
    std_residual: float


class Summary(Struct, frozen=True, eq=False, dict=True):
    doc: Document
    fragilities: tuple[Fragility, ...] = ()
    means_of: Variable | None = None  # a category of the formula
    solution: tuple[str, ...] = ()  # sentences on the predictor that was solved for
    is_rounded: bool = False  # for a report that prints few digits, and so needs no refining of a large fit

    @property
    def request(self) -> ModelRequest:
        return self.doc.request

    @cached_property
    def model(self) -> Model:
        return model_for_report(self.request, self.is_rounded)

    @property
    def heading(self) -> str:
        rows = counted(self.model_result.n, "row")
        return f"{self.request.formula.text}  on {rows} of {self.request.data.source.title}"

    @cached_property
    def model_result(self) -> results.ModelResult:
        return results.model_result(self.model)

    @property
    def overall_test(self) -> FTest:
        return results.overall_test(self.model)

    @property
    def coefficients(self) -> tuple[results.CoefficientResult, ...]:
        return results.coefficient_table(self.model)

    @property
    def absorbed(self) -> dict[str, int]:
        """The number of groups in each absorbed effect."""
        counts = dict.fromkeys((term.label for term in self.request.formula.absorbed), 0)  # if no row is left
        return counts | {effect.name: effect.group_count for effect in results.absorbed_effects(self.model)}

    @property
    def clusters(self) -> dict[str, int]:
        return cluster_counts(self.model)

    @property
    def lags(self) -> int | None:
        """That Newey-West errors use, whether given or by default."""
        return lag_count(self.model) if self.request.errors.kind == NEWEY_WEST.name else None

    @property
    def left_out(self) -> dict[str, int]:
        """How many rows are out of the fit, by status. Excluded rows are not counted."""
        excluded = self.request.edits.excluded
        counts: dict[str, int] = dict.fromkeys(STATUS_OF_REASON.values(), 0)
        for reason, status in STATUS_OF_REASON.items():
            counts[status] += int((~excluded.contains_each(self.model.left_out.rows(reason))).sum())
        return counts

    @property
    def row_figures_are_approximate(self) -> bool:
        return results.row_results_are_approximate(self.model)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return findings(self.model)

    @property
    def doubts(self) -> list[str]:
        """On the findings that undermine the p-values."""
        return doubt_sentences(self.request, self.findings)

    @cached_property
    def influential_rows(self) -> list[InfluentialRow]:
        rows = results.influence_ranking(self.model)[:_MOST_INFLUENTIAL_ROWS]
        table = results.row_results(self.model, rows)
        return [
            InfluentialRow(
                row=row,
                cooks_distance=float(table.cooks_distance[place]),
                leverage=float(table.leverage[place]),
                std_residual=float(table.std_residual[place]),
            )
            for place, row in enumerate(rows.tolist())
        ]

    @cached_property
    def notes(self) -> list[str]:
        notes = model_notes(self.model)
        for row in self._rows_with_leverage_one():
            notes.append(f"row {row + 1} has leverage 1: it alone sets a coefficient, and has no Cook's distance")
        notes += [*error_notes(self.model), _loss_note(self.doc)]
        credit = self.request.data.source.credit
        if credit:
            notes.append(f"data from {credit}")
        return [note for note in notes if note]

    @property
    def sections(self) -> dict[str, list[str]]:
        """The parts that are in words, under their headings. Empty ones are left out."""
        sections = {
            "Solved for a predictor": list(self.solution),
            "Most influential rows": [self._influence_sentence(row) for row in self.influential_rows],
            "Findings": self._finding_sentences(),
            "Fragility": self._fragility_sentences(),
            "Notes": self.notes,
        }
        return {heading: lines for heading, lines in sections.items() if lines}

    def _rows_with_leverage_one(self) -> list[int]:
        if self.model_result.df_residual <= 0:  # then every row has, and `fit_notes` says why
            return []
        return [influential.row for influential in self.influential_rows if influential.leverage == 1]

    def _influence_sentence(self, influential: InfluentialRow) -> str:
        name = row_name(self.request.table, influential.row)
        about = "about " if self.row_figures_are_approximate else ""
        leverage = f"leverage {about}{brief(influential.leverage, 3)}"
        if not math.isfinite(influential.cooks_distance):
            return f"{name}: {leverage}"
        return f"{name}: Cook's distance {about}{brief(influential.cooks_distance, 3)}, {leverage}"

    def _finding_sentences(self) -> list[str]:
        sentences = [finding_sentences(self.request, finding) for finding in self.findings]
        if not can_be_checked(self.model):
            return sentences
        checked = what_was_checked(self.model)
        return [*sentences, checked] if sentences else [f"None. {checked}"]

    def _fragility_sentences(self) -> list[str]:
        sentences = []
        for fragility in self.fragilities:
            sentences += fragility.sentences(naming_rows=True)
        return [*sentences, CAUTION] if sentences else []


def _loss_note(doc: Document) -> str:
    if doc.loss == "squared":
        return ""
    from tui_regress.views.hand_fit import hand_fit

    hand = hand_fit(State(doc))
    best = hand.surface.best if hand else None
    if best is None:
        return ""
    line = f"slope {brief(best.slope, 6)} and intercept {brief(best.at(0.0), 6)}"
    return f"{doc.loss} loss gives {line}; every other figure here is for least squares"
