"""The terms, the whole model's figures, and the selected line in words."""

from collections.abc import Iterable
from typing import NamedTuple

from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.numbers import figure, p_clause
from tui_regress.base.text import ELLIPSIS, counted, width, wrap
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Inked
from tui_regress.draw.ink import Ink
from tui_regress.draw.pages.model.table import write_table
from tui_regress.draw.pages.model.term_table import term_table_lines
from tui_regress.draw.pane import Pane
from tui_regress.regression import results
from tui_regress.regression.error_notes import error_cautions, error_notes
from tui_regress.regression.model import Model
from tui_regress.regression.notes import fit_notes
from tui_regress.regression.row_selection import Reason
from tui_regress.views import panes
from tui_regress.views.finding_lines import doubts_about_p_values
from tui_regress.views.layout import pane_areas, screenful
from tui_regress.views.term_lines import term_lines
from tui_regress.views.term_sentences import line_sentence

_HEADING_ROWS = 1
_BLANK_ROWS = 2  # above and below the totals, if there is room
_FEWEST_COEFFICIENT_ROWS = 2
# The rows that the words can take from the table.
_SENTENCE_ROWS = 2
_MOST_WORD_ROWS = 4

_FULL_DIGITS = 5
_PLOT_OFFER = "shift+tab plots the effects"
_CELLS_BETWEEN_CAPTIONS = 4
_QUANTILE_LABELS_WIDTH = 30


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
        if rows - len(self.cautions) - len(self.notes) >= _SENTENCE_ROWS:
            *whole, (last, style) = self.sentence[: rows - len(self.cautions) - len(self.notes)]
            return [*self.cautions, *whole, (last[:-1] + ELLIPSIS, style), *self.notes]
        return [*self.cautions, *self.notes]


def paint_summary(pane: Pane) -> None:
    model = pane.state.model
    inside = pane.border(model.formula.text)
    if not results.model_result(model).n:
        inside.centred("No rows are left to fit.")
        return
    lines = term_lines(pane.state)
    view = pane.state.view
    cursor = view.coefficient_cursor % len(lines)
    totals = _totals(model, inside.width)
    words = _words(model, if_ready(lambda: line_sentence(pane.state, lines[cursor])) or "", inside.text_width)
    word_rows = words.line_count - len(words.sentence) + max(len(words.sentence), _SENTENCE_ROWS)
    room = inside.height - _HEADING_ROWS - len(totals)
    # The same rows for any sentence, so that the table holds still under the cursor.
    shown = screenful(len(lines), cursor, max(room - _rows_kept_for_words(words), _FEWEST_COEFFICIENT_ROWS))
    table = term_table_lines(model, lines[shown.start : shown.stop], view.open_term, view.held, inside.text_width)
    write_table(inside, table, cursor - shown.start, pane.focused)

    spare_rows = room - len(shown) - word_rows
    gap = 1 if spare_rows >= _BLANK_ROWS else 0
    totals_top = _HEADING_ROWS + len(shown) + (1 if spare_rows > 0 else 0)
    for row, parts in enumerate(totals, totals_top):
        inside.write_all(1, row, parts)
    words_top = totals_top + len(totals) + gap
    rows_left = inside.height - words_top
    for row, (line, style) in enumerate(words.lines_for(rows_left), words_top):
        inside.write(1, row, line, style)

    _offer_plot(pane)
    captions = []
    if len(words.cautions) + len(words.notes) > rows_left:
        captions.append("more notes: d")
    if len(shown) < len(lines):
        captions.append(f"lines {shown.start + 1}–{shown.stop} of {len(lines)}")
    pane.frame.caption([(" · ".join(captions), ink.QUIET)], right=True)


def _offer_plot(pane: Pane) -> None:
    formula = pane.state.request.formula
    has_room = width(formula.text) + len(_PLOT_OFFER) + _CELLS_BETWEEN_CAPTIONS <= pane.frame.caption_room
    if pane.focused and has_room and len(formula.terms) > 1 and panes.EFFECTS not in pane_areas(pane.state):
        pane.frame.caption([(_PLOT_OFFER, ink.QUIET)], top=True, right=True)


def _rows_kept_for_words(words: _Words) -> int:
    return min(words.line_count - len(words.sentence) + _SENTENCE_ROWS, _MOST_WORD_ROWS)


def _words(model: Model, sentence: str, cells: int) -> _Words:
    return _words_on_model(model, cells)._replace(sentence=_wrapped([sentence], cells, ink.PLAIN))


@cached(keep=2)
def _words_on_model(model: Model, cells: int) -> _Words:
    cautions = error_cautions(model)
    kind_of_errors = [note for note in error_notes(model) if note not in cautions]
    doubts = [*doubts_about_p_values(model), *cautions]
    return _Words(
        cautions=_wrapped((f"Caution: {doubt}." for doubt in doubts), cells, ink.WARNING),
        sentence=[],
        notes=_wrapped((f"Note: {note}." for note in fit_notes(model)), cells, ink.ACCENT),
        kind_of_errors=_wrapped((f"Note: {note}." for note in kind_of_errors), cells, ink.ACCENT),
    )


def _wrapped(texts: Iterable[str], cells: int, style: Ink) -> list[Inked]:
    return [(line, style) for text in texts for line in wrap(text, cells)]


@cached(keep=2)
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
    if not test.df_model:
        del tests["F"]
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
