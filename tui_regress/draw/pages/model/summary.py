"""The coefficients, the whole model's figures, and the selected coefficient in words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tui_regress.base.background import if_ready
from tui_regress.base.numbers import brief, figure, p_clause, probability
from tui_regress.base.text import counted, shorten_middle, width, wrap
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame, Inked
from tui_regress.draw.ink import Ink
from tui_regress.draw.pages.model.table import Figures, figures_width, write_table
from tui_regress.draw.pane import Pane
from tui_regress.regression import results
from tui_regress.regression.error_notes import error_cautions, error_notes
from tui_regress.regression.errors.table import error_tag
from tui_regress.regression.interpretation import coefficient_sentence
from tui_regress.regression.model import Model
from tui_regress.regression.notes import fit_notes
from tui_regress.regression.results import CoefficientResult
from tui_regress.regression.row_selection import Reason
from tui_regress.report.r_style import stars
from tui_regress.views.layout import screenful

_HEADING_ROWS = 1
_BLANK_ROWS = 2  # above and below the totals, if there is room
_FEWEST_COEFFICIENT_ROWS = 2
# The rows that the words can take from the table.
_FEWEST_WORD_ROWS = 2
_MOST_WORD_ROWS = 4

_FULL_DIGITS = 5
_FEWEST_DIGITS = 3
_LARGEST_FIXED_T = 1e4
_MOST_T_DECIMALS = 3
_NAME_WIDTH_WORTH_DIGITS = 20
_NAME_WIDTH_WORTH_COLUMNS = 11
_NARROWEST_NAME = 4
_SPARE_COLUMNS = (("t",), ("VIF",), ("2.5%", "97.5%"))  # in the order in which they are left out
_QUANTILE_LABELS_WIDTH = 30
_LONGEST_TAG_IN_HEADING = 4


class _Words(NamedTuple):
    """The lines under the table."""

    cautions: list[Inked]  # about the errors and p-values
    sentence: list[Inked]
    notes: list[Inked]
    kind_of_errors: list[Inked]  # which is named elsewhere on the screen too

    @property
    def line_count(self) -> int:
        return len(self.cautions) + len(self.sentence) + len(self.notes) + len(self.kind_of_errors)

    def lines_for(self, rows: int) -> list[Inked]:
        """Where there is no room for all, the kind of errors gives way whole, and then the sentence."""
        if self.line_count <= rows:
            return [*self.cautions, *self.sentence, *self.notes, *self.kind_of_errors]
        if self.line_count - len(self.kind_of_errors) <= rows:
            return [*self.cautions, *self.sentence, *self.notes]
        return [*self.cautions, *self.notes]


def paint_summary(pane: Pane) -> None:
    model = pane.state.model
    inside = pane.border(model.formula.text)
    if not results.model_result(model).n:
        inside.centred("No rows are left to fit.")
        return
    coefficients = results.coefficient_table(model)
    cursor = pane.state.view.coefficient_cursor % len(coefficients)
    totals = _totals(model, inside.width)
    words = _words(model, coefficients[cursor], inside.text_width)
    word_rows = max(words.line_count, _FEWEST_WORD_ROWS)
    room = inside.height - _HEADING_ROWS - len(totals)
    shown = screenful(len(coefficients), cursor, max(room - min(word_rows, _MOST_WORD_ROWS), _FEWEST_COEFFICIENT_ROWS))
    _write_coefficients(inside, model, coefficients[shown.start : shown.stop], cursor - shown.start, pane.focused)

    gap = 1 if room - len(shown) - word_rows >= _BLANK_ROWS else 0
    totals_top = _HEADING_ROWS + len(shown) + gap
    for row, parts in enumerate(totals, totals_top):
        inside.write_all(1, row, parts)
    words_top = totals_top + len(totals) + gap
    rows_left = inside.height - words_top
    for row, (line, style) in enumerate(words.lines_for(rows_left), words_top):
        inside.write(1, row, line, style)

    captions = []
    if len(words.cautions) + len(words.notes) > rows_left:
        captions.append("more notes: d")
    if len(shown) < len(coefficients):
        captions.append(f"terms {shown.start + 1}–{shown.stop} of {len(coefficients)}")
    pane.frame.caption([(" · ".join(captions), ink.QUIET)], right=True)


def _words(model: Model, selected: CoefficientResult, cells: int) -> _Words:
    def lines(texts: Iterable[str], style: Ink) -> list[Inked]:
        return [(line, style) for text in texts for line in wrap(text, cells)]

    cautions = error_cautions(model)
    kind_of_errors = [note for note in error_notes(model) if note not in cautions]
    return _Words(
        cautions=lines((f"Caution: {caution}." for caution in cautions), ink.WARNING),
        sentence=lines([coefficient_sentence(model, selected.column)], ink.PLAIN),
        notes=lines((f"Note: {note}." for note in fit_notes(model)), ink.ACCENT),
        kind_of_errors=lines((f"Note: {note}." for note in kind_of_errors), ink.ACCENT),
    )


def _write_coefficients(
    inside: Frame, model: Model, shown: Sequence[CoefficientResult], cursor: int, focused: bool
) -> None:
    """To leave room for the names, first digits are given up, and then columns."""
    cells = inside.width - 2
    widest_name = max(width(each.name) for each in shown)
    tag = error_tag(model.request)
    error_heading = f"{tag} s.e." if 0 < len(tag) <= _LONGEST_TAG_IN_HEADING else "Std.Err"
    for digits in range(_FULL_DIGITS, _FEWEST_DIGITS - 1, -1):
        figures = _figures(shown, error_heading, digits)
        if cells - figures_width(figures) >= min(widest_name, _NAME_WIDTH_WORTH_DIGITS):
            break
    for headings in _SPARE_COLUMNS:
        if cells - figures_width(figures) < min(widest_name, _NAME_WIDTH_WORTH_COLUMNS):
            for heading in headings:
                del figures[heading]
    name_width = max(cells - figures_width(figures), _NARROWEST_NAME)
    names = [shorten_middle(each.name, name_width) for each in shown]
    write_table(inside, names, figures, cursor, focused)


def _figures(shown: Sequence[CoefficientResult], error_heading: str, digits: int) -> Figures:
    figures = {}
    if shown[0].true_value is not None:
        figures["True"] = [brief(each.true_value) for each in shown]
    figures["Estimate"] = [figure(each.estimate, _FULL_DIGITS) for each in shown]
    figures[error_heading] = [figure(each.std_error, digits) for each in shown]
    figures["t"] = [_t_text(each.t_value, digits) for each in shown]
    figures["p    "] = [_p_text(each.p_value, digits) for each in shown]  # padded to stand clear of the stars
    figures["2.5%"] = [figure(each.conf_low, digits) for each in shown]
    figures["97.5%"] = [figure(each.conf_high, digits) for each in shown]
    figures["VIF"] = ["" if each.is_intercept else figure(each.vif, digits) for each in shown]
    return figures


def _t_text(t_value: float, digits: int) -> str:
    if abs(t_value) < _LARGEST_FIXED_T:
        return f"{t_value:.{min(digits - 1, _MOST_T_DECIMALS)}f}"
    return figure(t_value, _FEWEST_DIGITS)


def _p_text(p_value: float, digits: int) -> str:
    text = probability(p_value, 3 if digits == _FULL_DIGITS else 2).replace(" ", "")
    return f"{text} {stars(p_value):3}"


def _totals(model: Model, cells: int) -> list[list[Inked]]:
    result = results.model_result(model)
    test = results.overall_test(model)
    sizes = {
        "Residual s.e.": f"{figure(result.sigma, 4)} on {result.df_residual:,} df",
        "R²": figure(result.r_squared, 4),
        "adjusted R²": figure(result.adj_r_squared, 4),
    }
    tests = {
        "F": f"{figure(test.statistic, 4)} on {test.df_model} and {test.df_residual:,} df, {p_clause(test.p_value)}",
        "AIC": figure(result.aic),
    }
    label = "Weighted residuals " if model.request.weights else "Residuals  "
    quantiles = zip(results.QUANTILE_NAMES, _quantile_texts(model, cells - len(label)), strict=True)
    lines = [[(label, ink.QUIET), *_labelled(quantiles)], _labelled(sizes.items()), _labelled(tests.items())]
    if model.formula.absorbed:
        lines.append(_labelled(_absorbed_figures(model).items()))
    return lines


def _absorbed_figures(model: Model) -> dict[str, str]:
    figures = {"Within R²": figure(results.model_result(model).within_r_squared, 4)}
    effects = results.absorbed_effects(model)
    figures["groups"] = ", ".join(f"{effect.group_count:,} {effect.name}" for effect in effects)
    singletons = model.left_out.count(Reason.SINGLETON)
    if singletons:
        figures["dropped"] = counted(singletons, "singleton")
    return figures


def _quantile_texts(model: Model, cells: int) -> list[str]:
    count = len(results.QUANTILE_NAMES)
    quantiles = if_ready(lambda: results.residual_quantiles(model))
    if quantiles is None:
        return [symbols.PENDING] * count
    cells_each = (cells - _QUANTILE_LABELS_WIDTH) // count
    return [figure(quantile, _FULL_DIGITS, cells_each) for quantile in quantiles.tolist()]


def _labelled(pairs: Iterable[tuple[str, str]]) -> list[Inked]:
    parts = []
    for label, value in pairs:
        parts += [(f"{label} ", ink.QUIET), (f"{value}  ", ink.PLAIN)]
    last_value, style = parts.pop()
    return [*parts, (last_value.rstrip(), style)]
