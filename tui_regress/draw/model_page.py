"""The Model view: the summary, a prediction, and the models tried."""

from collections.abc import Sequence

from tui_regress.base.numbers import brief, digits_to_resolve, figure, p_clause, probability
from tui_regress.base.text import aligned, shorten, shorten_middle, width, wrap
from tui_regress.draw import ink
from tui_regress.draw.frame import Frame, Inked
from tui_regress.draw.pane import Pane
from tui_regress.model import comparison, notes, results
from tui_regress.model.derived import if_ready
from tui_regress.model.fitted import Model
from tui_regress.model.reading import cell_text, coefficient_sentence, prediction
from tui_regress.model.state import State
from tui_regress.report import r_style
from tui_regress.report.summary import true_coefficients
from tui_regress.report.text import QUANTILE_NAMES
from tui_regress.stats import inference


def in_view(count: int, cursor: int, room: int) -> range:
    """The page of a list that holds the cursor. Paging sends fewer bytes than scrolling does."""
    room = max(room, 1)
    top = max(min(cursor // room * room, count - room), 0)
    return range(top, min(top + room, count))


def _coefficient_columns(state: State, model: Model, shown: range, cells: int) -> dict[str, list[str]]:
    """As many columns as there is room for."""
    table = results.coefficients_of(model, state.doc.robust)
    truth, vif = true_coefficients(state.doc, model), inference.variance_inflation(model.fit)
    names = [model.spec.names[j] for j in shown]

    def laid_out(digits: int) -> dict[str, list[str]]:
        p_values = [float(table.p_value[j]) for j in shown]
        columns = {"True": [brief(truth[j]) for j in shown]} if truth else {}
        return columns | {
            "Estimate": [figure(table.estimate[j], max(digits, 5)) for j in shown],
            "HC3 s.e." if state.doc.robust else "Std.Err": [figure(table.std_error[j], digits) for j in shown],
            "t": [
                f"{t:.{min(digits - 1, 3)}f}" if abs(t) < 1e4 else figure(t, 3)
                for t in table.t_value[shown.start : shown.stop]
            ],
            "p    ": [f"{probability(p, 2 + (digits > 4)).replace(' ', '')} {r_style.stars(p):3}" for p in p_values],
            "2.5%": [figure(table.conf_low[j], digits) for j in shown],
            "97.5%": [figure(table.conf_high[j], digits) for j in shown],
            "VIF": [figure(vif[j], digits) if model.spec.term_of[j] >= 0 else "" for j in shown],
        }

    def room(columns: dict[str, list[str]]) -> int:
        return cells - sum(1 + max(map(len, (title, *texts))) for title, texts in columns.items())

    wanted = min(max(map(width, names)), 20)
    columns = next((c for c in map(laid_out, (5, 4)) if room(c) >= wanted), None) or laid_out(3)
    for spare in ("t", "VIF", "2.5%", "97.5%"):
        if room(columns) < min(wanted, 11) or (spare == "97.5%" and "2.5%" not in columns):
            del columns[spare]
    return {"": [shorten_middle(name, max(room(columns), 4)) for name in names]} | columns


def _labelled(*pairs: tuple[str, str]) -> list[Inked]:
    return [part for label, value in pairs for part in ((f"{label} ", ink.QUIET), (f"{value}  ", ink.PLAIN))]


def _totals(model: Model, cells: int) -> list[list[Inked]]:
    fit, test = model.fit, inference.overall_test(model.fit)
    quantiles = if_ready(lambda: results.residual_quantiles(model))
    values = ["…"] * 5 if quantiles is None else [figure(float(q), 5, (cells - 41) // 5) for q in quantiles]
    overall = f"{figure(test.statistic, 4)} on {test.df_model} and {fit.df:,} df"
    return [
        [("Residuals  ", ink.QUIET), *_labelled(*zip(QUANTILE_NAMES, values, strict=True))],
        _labelled(
            ("Residual s.e.", f"{figure(fit.sigma, 4)} on {fit.df:,} df"),
            ("R²", figure(fit.r_squared, 4)),
            ("adjusted R²", figure(inference.adjusted_r_squared(fit), 4)),
        ),
        _labelled(("F", f"{overall}, {p_clause(test.p_value)}"), ("AIC", figure(inference.aic(fit), 5))),
    ]


def _table(inside: Frame, top: int, columns: dict[str, list[str]], cursor: int, focused: bool) -> None:
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    spare = inside.width - 2 - width(aligned(rows)[0])
    for index, line in enumerate(aligned(rows, gap=1 + min(max(spare, 0) // len(columns), 3))):
        chosen = index == cursor + 1
        inside.write(1, top + index, line, ink.QUIET if index == 0 else ink.ACCENT if chosen and focused else ink.PLAIN)
        inside.write(0, top + index, "▸" * chosen, ink.ACCENT if focused else ink.QUIET)


def paint_summary(pane: Pane) -> None:
    state, model = pane.state, pane.state.doc.model
    inside = pane.open(model.formula.text)
    if not model.fit.n:
        inside.centred("No rows are left to fit.")
        return
    count, cursor = len(model.spec.names), state.view.term % len(model.spec.names)
    said = [(line, ink.PLAIN) for line in wrap(coefficient_sentence(model, cursor), max(inside.width - 2, 1))]
    said += [
        (line, ink.ACCENT)
        for note in notes.fit_notes(model)
        for line in wrap(f"Note: {note}.", max(inside.width - 2, 1))
    ]
    shown = in_view(count, cursor, max(inside.height - 4 - max(min(len(said), 4), 2), 2))
    gap = inside.height >= len(shown) + 6 + max(len(said), 2)
    _table(inside, 0, _coefficient_columns(state, model, shown, inside.width - 2), cursor - shown.start, pane.focused)
    row = len(shown) + 1 + gap
    for index, parts in enumerate(_totals(model, inside.width)):
        inside.write_all(1, row + index, [*parts[:-1], (parts[-1][0].rstrip(), ink.PLAIN)])
    for index, (line, style) in enumerate(said):
        inside.write(1, row + 3 + gap + index, line, style)
    if len(shown) < count:
        pane.frame.caption([(f"terms {shown.start + 1}–{shown.stop} of {count}", ink.QUIET)], right=True)


def paint_prediction(pane: Pane) -> None:
    state, model = pane.state, pane.state.doc.model
    inside = pane.open("Predict")
    if not model.fit.n:
        return
    result, names = prediction(model, state.view.held, state.doc.robust), model.formula.predictors
    cursor, end = state.view.held_cursor % max(len(names), 1), min(inside.width - 1, 44)
    shown = in_view(len(names), cursor, inside.height - 3)
    for row, name in enumerate(names[shown.start : shown.stop]):
        active = pane.focused and shown[row] == cursor
        value = shorten(cell_text(state.doc.table, name, result.at[name], abs(result.at[name]) / 1e5), end // 2 + 4)
        start = inside.write_right(
            end, row, f"◄ {value} ►" if active else f"{value}  ", ink.ACCENT if active else ink.PLAIN
        )
        inside.write(1, row, shorten(name, start - 2), ink.QUIET)
    digits = digits_to_resolve(result.value, result.mean_margin / 10, 5)

    def interval(margin: float) -> str:
        return f"{figure(result.value - margin, digits)} to {figure(result.value + margin, digits)}"

    rows = {
        f"→ {model.formula.response.label}": figure(result.value, digits),
        "95% for mean": interval(result.mean_margin),
        "95% for one": interval(result.new_margin),
    }
    for row, (label, value) in enumerate(rows.items(), len(shown)):
        start = inside.write_right(
            end - 2 * (len(value) < end - 15), row, value, ink.STRONG if row == len(shown) else ink.PLAIN
        )
        inside.write(1, row, shorten(label, start - 2), ink.QUIET)
    if len(shown) < len(names):
        pane.frame.caption([(f"{cursor + 1} of {len(names)}", ink.QUIET)], 0, right=True)
    if result.warning:
        inside.write_all(1, len(shown) + 3, [(result.warning, ink.WARNING)])
        if inside.height <= len(shown) + 3:
            pane.frame.caption([("extrapolation", ink.WARNING)], right=True)


def _short_formulas(texts: Sequence[str], current: str) -> list[str]:
    """Without the response, where it is the current one."""
    return [text.removeprefix(current.partition("~")[0]) for text in texts]


def paint_tried(pane: Pane) -> None:
    state, doc, tried = pane.state, pane.state.doc, pane.state.tried
    inside, cursor = pane.open("Models tried"), state.view.tried_cursor % len(tried)
    shown = in_view(len(tried), cursor, inside.height - 2)
    texts = tried[shown.start : shown.stop]

    def scored(text: str) -> comparison.Score | None:
        return if_ready(lambda: comparison.score(doc.table, text, doc.edits))

    current, *scores = map(scored, (doc.formula.text, *texts))
    figures = {
        "adj R²": [figure(inference.adjusted_r_squared(s.fit), 3) if s else "…" for s in scores],
        "AIC": [figure(aic := inference.aic(s.fit), digits_to_resolve(aic, 0.1)) if s else "…" for s in scores],
        "LOO": [figure(s.loo_error, 4) if s else "…" for s in scores],
    }
    apart = [bool(s and current and comparison.why_not_comparable(s, current)) for s in scores]
    marks = ["●" if text == doc.formula.text else "!" if odd else " " for text, odd in zip(texts, apart, strict=True)]
    room = inside.width - 4 - sum(1 + max(map(len, (title, *values))) for title, values in figures.items())
    names = [
        f"{mark} {shorten_middle(text, room)}"
        for mark, text in zip(marks, _short_formulas(texts, doc.formula.text), strict=True)
    ]
    _table(inside, 0, {"": names} | figures, cursor - shown.start, pane.focused)
    pane.frame.caption([("LOO: leave-one-out RMSE", ink.QUIET)], 0, right=True)
    chosen = scores[cursor - shown.start]
    if texts[cursor - shown.start] == doc.formula.text:  # then against the one tried before it
        chosen = scored(tried[cursor - 1]) if len(tried) > 1 else None
    if chosen and current:
        verdict = comparison.verdict(chosen, current)
        other = _short_formulas([chosen.formula.text], doc.formula.text)[0]
        row = min(len(shown) + 2, inside.height - 1)
        if row > len(shown) + 1:
            inside.write_all(1, row - 1, [(f"● against {other}:", ink.QUIET)])
        inside.write_all(1, row, [(verdict, ink.FOCUS)])
    elif len(tried) == 1:
        inside.paragraph(3, "v or F tries another, to compare.", ink.QUIET)
