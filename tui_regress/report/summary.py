"""Everything that a report says, computed once for all of its forms."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tui_regress.base.numbers import brief
from tui_regress.model import notes, results
from tui_regress.model.findings import Finding, findings
from tui_regress.model.fitted import Model, precise
from tui_regress.model.hand_fit import hand_fit
from tui_regress.model.sensitivity import CAUTION, Sensitivity
from tui_regress.model.state import Document, State
from tui_regress.stats import inference

_INFLUENTIAL_ROWS = 3


def plain(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


@dataclass(frozen=True, eq=False)
class Summary:
    doc: Document
    sensitivities: tuple[Sensitivity, ...] = ()

    @cached_property
    def model(self) -> Model:
        return precise(self.doc.model)

    @property
    def coefficients(self) -> inference.CoefTable:
        return results.coefficients_of(self.model, self.doc.robust)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return findings(self.model)

    @cached_property
    def truth(self) -> list[float]:
        """The coefficients that simulated data was drawn with, if this model has the terms that they belong to."""
        return true_coefficients(self.doc, self.model)

    @cached_property
    def influential(self) -> list[dict[str, Any]]:
        stats = results.every_row(self.model)
        return [
            {
                "row": row + 1,
                "label": self.doc.table.label(row) or None,
                "cooks_distance": plain(stats.cooks_distance[row]),
                "leverage": plain(stats.leverage[row]),
                "std_residual": plain(stats.std_residual[row]),
            }
            for row in results.influence_ranking(self.model)[:_INFLUENTIAL_ROWS].tolist()
        ]

    @cached_property
    def notes(self) -> list[str]:
        found = [*notes.change_notes(self.doc, self.model), *notes.fit_notes(self.model)]
        alone = [row["row"] for row in self.influential if row["leverage"] == 1 and self.model.fit.df > 0]
        found += [f"row {row} has leverage 1: it alone sets a coefficient, and has no Cook's distance" for row in alone]
        if self.doc.robust:
            undefined = (
                ", which a row with leverage 1 leaves undefined" if alone else "; the F test is the classical one"
            )
            found.append(f"standard errors are robust (HC3){undefined}")
        hand = hand_fit(State(self.doc)) if self.doc.loss != "squared" else None
        if hand and (best := hand.surface.best):
            line = f"slope {brief(best.slope, 6)} and intercept {brief(best.at(0.0), 6)}"
            found.append(f"{self.doc.loss} loss gives {line}; every other figure here is for least squares")
        if credit := self.doc.data.source.credit:
            found.append(f"data from {credit}")
        return found

    def figures(self) -> dict[str, Any]:
        fit, table, test = self.model.fit, self.coefficients, inference.overall_test(self.model.fit)
        columns = {**vars(table), "vif": inference.variance_inflation(fit)}
        columns |= {"true_value": self.truth} if self.truth else {}
        whole = {
            "sigma": fit.sigma,
            "r_squared": fit.r_squared,
            "adj_r_squared": inference.adjusted_r_squared(fit),
            "f_statistic": test.statistic,
            "f_p_value": test.p_value,
            "aic": inference.aic(fit),
        }
        return {
            "formula": self.doc.formula.text,
            "data": self.doc.data.source.title,
            "n": fit.n,
            "df_residual": fit.df,
            **{name: plain(value) for name, value in whole.items()},
            "robust": self.doc.robust,
            "coefficients": [
                {"term": term, **{name: plain(values[j]) for name, values in columns.items()}}
                for j, term in enumerate(self.model.spec.names)
            ],
        }

    def as_dict(self) -> dict[str, Any]:
        return self.figures() | {
            "influential_rows": self.influential,
            "findings": [{**finding._asdict(), "plot": finding.plot_title} for finding in self.findings],
            **({"fragility": list(map(_fragility, self.sensitivities))} if self.sensitivities else {}),
            **{f"{how}_rows": rows for how, rows in notes.row_changes(self.doc).items()},
            "notes": self.notes,
        }

    @property
    def sections(self) -> dict[str, list[str]]:
        """The parts in words, under their headings."""
        influential = [
            f"{notes.row_name(self.doc.table, row['row'] - 1)}: "
            + ("" if row["cooks_distance"] is None else f"Cook's distance {brief(row['cooks_distance'], 3)}, ")
            + f"leverage {brief(row['leverage'], 3)}"
            for row in self.influential
        ]
        found = [f"{f.kind}: {f.evidence}. See the plot '{f.plot_title}'; {f.remedy}." for f in self.findings]
        fragility = [sentence for each in self.sensitivities for sentence in each.sentences_with_rows]
        parts = {
            "Most influential rows": influential,
            "Findings": found,
            "Fragility": [*fragility, CAUTION] if fragility else [],
            "Notes": self.notes,
        }
        return {heading: lines for heading, lines in parts.items() if lines}


def _fragility(result: Sensitivity) -> dict[str, Any]:
    sets = {"crosses_0.05": result.significance, "changes_sign": result.sign}
    return {"term": result.term} | {
        goal: found and {"rows": (found.rows + 1).tolist(), "estimate": found.estimate, "p_value": found.p_value}
        for goal, found in sets.items()
    }


def true_coefficients(doc: Document, model: Model) -> list[float]:
    simulation = doc.data.source.simulation
    if simulation is None or doc.formula.response.label != "y":
        return []
    return [simulation.truth.get(name, math.nan) for name in model.spec.names]
