"""Where each pane goes. Commands need this too: a drag moves a point by one cell."""

from tui_regress.base.rect import Rect
from tui_regress.base.text import pad, shorten, wrap
from tui_regress.model.derived import if_ready
from tui_regress.model.dialogs import Sheet
from tui_regress.model.slice import pivots_at_mean
from tui_regress.model.state import State

FULL_SIZE = (72, 20)  # below this, the focused pane is shown alone
CHECK_PLOTS = ("residuals", "qq", "scale", "leverage")
ALGEBRA_CARDS = 7
LESSON_ROWS = 5


def body(state: State) -> Rect:
    """Between the tabs and the hints, less the lesson's strip."""
    width, height = state.size
    return Rect(0, 1, width, max(height - 2 - (LESSON_ROWS if state.lesson else 0), 0))


def pane_names(state: State) -> tuple[str, ...]:
    """The panes that Tab reaches."""
    match state.view.page:
        case "Fit":
            return ("data", "line", "map", "stats") if state.view.show_map else ("data", "line", "stats")
        case "Model":
            return ("summary", "predict", "tried")
        case "Check":
            terms = range(len(state.doc.formula.terms))
            return (*CHECK_PLOTS, *(f"added {term}" for term in terms))
        case "Algebra":
            return tuple(f"card {card}" for card in range(ALGEBRA_CARDS))
        case page:
            return (page.lower(),)


def focused(state: State) -> str:
    names = pane_names(state)
    return names[state.view.focus % len(names)]


def panes(state: State) -> dict[str, Rect]:
    area, (width, height) = body(state), state.size
    if state.view.maximised or width < FULL_SIZE[0] or height < FULL_SIZE[1]:
        return {focused(state): area}
    arrange = {"Fit": _fit, "Model": _model, "Check": _check, "Algebra": _algebra}.get(state.view.page)
    return arrange(state, area) if arrange else {focused(state): area}


def data_pane(state: State) -> Rect:
    """The Fit view's picture, whichever view is showing."""
    on_fit = state if state.view.page == "Fit" and focused(state) == "data" else state.with_view(page="Fit", focus=0)
    return panes(on_fit)["data"]


def _fit(state: State, area: Rect) -> dict[str, Rect]:
    left, right = area.cut_right(min(max(31, area.width // 3), 64))
    data, line = left.cut_bottom(4)
    if not state.view.show_map:
        return {"data": data, "line": line, "stats": right}
    pivot_row = bool(if_ready(lambda: pivots_at_mean(state)))
    rows = 14 if area.height >= 32 else pivot_row + (7 if area.height < 20 else 9 + 2 * state.view.previewing)
    loss_map, stats = right.cut_bottom(rows)
    return {"data": data, "line": line, "map": loss_map, "stats": stats}


def _model(state: State, area: Rect) -> dict[str, Rect]:
    """With room to spare, the selected coefficient's added-variable plot and the residuals go underneath."""
    model, plots = if_ready(lambda: state.doc.model), {}
    lower_rows = max(7, min(max(len(state.doc.formula.predictors), len(state.tried)) + 6, area.height // 3))
    if model and (spare := area.height - lower_rows - len(model.spec.names) - 12) >= 12:
        area, below = area.cut_bottom(spare)
        term = model.spec.term_of[state.view.term % len(model.spec.names)]
        names = f"added {term}" if term >= 0 else "qq", "residuals"
        plots = dict(zip(names, below.cut_right(area.width * 11 // 20), strict=True))
    summary, lower = area.cut_bottom(lower_rows)
    predict, tried = lower.cut_right(area.width * 11 // 20)
    return {"summary": summary, "predict": predict, "tried": tried, **plots}


def _grid(state: State, area: Rect, columns: int, rows: int) -> dict[str, Rect]:
    """The screenful of panes that holds the focused one."""
    names, each = pane_names(state), columns * rows
    first = state.view.focus % len(names) // each * each
    shown = names[first : first + each]
    columns = min(columns, len(shown))
    rows = -(-len(shown) // columns)
    placed = {}
    for index, name in enumerate(shown):
        row, column = divmod(index, columns)
        across = min(columns, len(shown) - row * columns)
        left, right = (area.width * edge // across for edge in (column, column + 1))
        top, bottom = (area.height * edge // rows for edge in (row, row + 1))
        placed[name] = Rect(area.left + left, area.top + top, right - left, bottom - top)
    return placed


def _check(state: State, area: Rect) -> dict[str, Rect]:
    from tui_regress.model.findings import findings

    found, names = if_ready(lambda: findings(state.doc.model)) or (), pane_names(state)
    lines = sum(len(wrap(finding.on_screen(names), area.width - 4)) for finding in found)
    plots, below = area.cut_bottom(2 + min(max(lines, 2), area.height // 3))
    columns, rows = max(1, min(plots.width // 46, 3)), max(1, min(plots.height // 14, 2))
    if rows == 2 and len(names) != 6:
        columns = min(columns, 2)
    return {**_grid(state, plots, columns, rows), "findings": below}


def _algebra(state: State, area: Rect) -> dict[str, Rect]:
    return _grid(state, area, max(1, min(area.width // 70, 2)), max(1, min(area.height // 17, 4)))


def dialog_area(state: State, lines: int, most_width: int = 76) -> Rect:
    """Centred over the views, with room for `lines` inside if the terminal has it."""
    width = most_width if state.size[0] >= most_width + 8 else state.size[0]
    height = max(min(state.size[1] - 2, lines + 2), min(state.size[1], 3))
    return Rect((state.size[0] - width) // 2, max((state.size[1] - height) // 3, state.size[1] > height), width, height)


def sheet_area(state: State, sheet: Sheet) -> Rect:
    width = dialog_area(state, 0, 92).width
    return dialog_area(state, len(sheet_lines(sheet, width - 4)), width)


def sheet_lines(sheet: Sheet, width: int) -> list[tuple[str, str, bool]]:
    """(term, text, is a heading) for each line on screen."""
    longest = max((len(term) for term, text in sheet.entries if text), default=0)
    lines: list[tuple[str, str, bool]] = []
    for term, text in sheet.entries:
        if not text:
            lines += [("", "", False)] * bool(lines) + [(term, "", True)]
        indent = min(longest + 2, width * 2 // 5) if term.strip("·") else 2 * len(term)
        for index, part in enumerate(wrap(text, max(width - indent, 4)) if text else ()):
            lines.append((pad(shorten(term if index == 0 else "", indent - 1), indent), part, False))
    return lines
