"""The report as JSON, at full precision. Rows are numbered from 1, and null is undefined."""

import json
import math

from tui_regress.data.table import Table
from tui_regress.formula.terms import Variable
from tui_regress.regression import means
from tui_regress.regression.errors.hc3 import HC3
from tui_regress.regression.errors.table import error_kind
from tui_regress.regression.findings import Finding
from tui_regress.regression.fragility import Fragility, Reversal
from tui_regress.regression.model import Model
from tui_regress.regression.request import ModelRequest
from tui_regress.regression.results import CoefficientResult
from tui_regress.regression.term_tests import TermResult, term_table
from tui_regress.report.finding_text import remedy_flags, remedy_formula
from tui_regress.report.summary import InfluentialRow, Summary

JsonObject = dict[str, object]


def number_or_none(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def json_report(summary: Summary) -> str:
    request = summary.request
    whole = summary.model_result
    report: JsonObject = {
        "formula": request.formula.text,
        "data": request.data.source.title,
        "n": whole.n,
        "df_residual": whole.df_residual,
        "sigma": number_or_none(whole.sigma),
        "r_squared": number_or_none(whole.r_squared),
        "adj_r_squared": number_or_none(whole.adj_r_squared),
        "within_r_squared": number_or_none(whole.within_r_squared),
        "f_statistic": number_or_none(summary.overall_test.statistic),
        "f_df_model": summary.overall_test.df_model,
        "df_tests": summary.overall_test.df_residual,
        "f_p_value": number_or_none(summary.overall_test.p_value),
        "aic": number_or_none(whole.aic),
        **_how_it_was_fitted(summary),
        "coefficients": [_coefficient(result) for result in summary.coefficients],
        "terms": [_term(term) for term in term_table(summary.model)],
        "influential_rows": [_influential_row(request.table, row) for row in summary.influential_rows],
        "findings": [_finding(summary.request, finding) for finding in summary.findings],
    }
    if summary.means_of:
        report |= _means(summary.model, summary.means_of)
    if summary.fragilities:
        report["fragility"] = [_fragility(fragility) for fragility in summary.fragilities]
    edited = request.edited_rows
    report["excluded_rows"] = edited.excluded
    report["moved_rows"] = edited.moved
    report["added_rows"] = edited.added
    report["left_out"] = summary.left_out
    report["row_figures_approximate"] = summary.row_figures_are_approximate
    report["notes"] = summary.notes
    return json.dumps(report, indent=2, allow_nan=False) + "\n"


def _how_it_was_fitted(summary: Summary) -> JsonObject:
    request = summary.request
    return {
        "where": request.where.text if request.where else None,
        "weights": request.weights.text if request.weights else None,
        "errors": request.errors.kind,
        "robust": error_kind(request) is HC3,
        "clusters": summary.clusters,
        "lags": summary.lags,
        "absorbed": summary.absorbed,
    }


def _coefficient(result: CoefficientResult) -> JsonObject:
    fields: JsonObject = {
        "term": result.name,
        "estimate": number_or_none(result.estimate),
        "std_error": number_or_none(result.std_error),
        "t_value": number_or_none(result.t_value),
        "p_value": number_or_none(result.p_value),
        "conf_low": number_or_none(result.conf_low),
        "conf_high": number_or_none(result.conf_high),
        "vif": number_or_none(result.vif),
    }
    if result.true_value is not None:
        fields["true_value"] = number_or_none(result.true_value)
    return fields


def _term(term: TermResult) -> JsonObject:
    return {
        "term": term.label,
        "df": term.df,
        "f_statistic": number_or_none(term.f_statistic),
        "p_value": number_or_none(term.p_value),
    }


def _means(model: Model, category: Variable) -> JsonObject:
    return {
        "means": [_level_mean(level) for level in means.adjusted_means(model, category)],
        "differences": [_level_difference(pair) for pair in means.pairwise_differences(model, category)],
        "means_notes": means.means_notes(model, category),
    }


def _level_mean(level: means.LevelMean) -> JsonObject:
    return {
        "level": level.level,
        "n": level.n,
        "estimate": number_or_none(level.mean.estimate),
        "std_error": number_or_none(level.mean.std_error),
        "conf_low": number_or_none(level.mean.conf_low),
        "conf_high": number_or_none(level.mean.conf_high),
    }


def _level_difference(pair: means.LevelDifference) -> JsonObject:
    return {
        "levels": pair.label,
        "estimate": number_or_none(pair.difference.estimate),
        "std_error": number_or_none(pair.difference.std_error),
        "p_value": number_or_none(pair.difference.p_value),
    }


def _influential_row(table: Table, influential: InfluentialRow) -> JsonObject:
    return {
        "row": influential.row + 1,
        "label": table.label(influential.row) or None,
        "cooks_distance": number_or_none(influential.cooks_distance),
        "leverage": number_or_none(influential.leverage),
        "std_residual": number_or_none(influential.std_residual),
    }


def _finding(request: ModelRequest, finding: Finding) -> JsonObject:
    return {
        "kind": finding.kind,
        "evidence": finding.evidence,
        "plot": finding.plot.title,
        "remedy": finding.remedy,
        "undermines_p_values": finding.undermines_p_values,
        "remedies": [
            {"label": remedy.label, "flags": remedy_flags(request, remedy), "formula": remedy_formula(request, remedy)}
            for remedy in finding.remedies
        ],
    }


def _fragility(fragility: Fragility) -> JsonObject:
    return {
        "term": fragility.coefficient,
        "crosses_0.05": _reversal(fragility.significance),
        "changes_sign": _reversal(fragility.sign),
    }


def _reversal(reversal: Reversal | None) -> JsonObject | None:
    if reversal is None:
        return None
    return {
        "rows": [row + 1 for row in reversal.rows],
        "estimate": number_or_none(reversal.estimate),
        "p_value": number_or_none(reversal.p_value),
    }
