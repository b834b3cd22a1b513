"""Where each pane goes. Commands need this too: a drag moves a point by one cell."""

from typing import NamedTuple

from tui_regress.base.text import pad, shorten, wrap
from tui_regress.model.dialogs import Sheet
from tui_regress.model.state import State

FULL_SIZE = (72, 20)  # below this, the focused pane is shown alone
CHECK_PLOTS = ("residuals", "qq", "scale", "leverage")
ALGEBRA_CARDS = 7
LESSON_ROWS = 5


class Rect(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def inside(self) -> "Rect":
        return Rect(self.left + 1, self.top + 1, max(self.width - 2, 0), max(self.height - 2, 0))

    def cut_right(self, width: int) -> tuple["Rect", "Rect"]:
        rest = max(self.width - width, 0)
        return self._replace(width=rest), self._replace(left=self.left + rest, width=self.width - rest)

    def cut_bottom(self, height: int) -> tuple["Rect", "Rect"]:
        rest = max(self.height - height, 0)
        return self._replace(height=rest), self._replace(top=self.top + rest, height=self.height - rest)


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
    previewing = bool(state.ranked or state.sensitivity)
    rows = 14 if area.height >= 32 else 7 if area.height < 20 else 9 + bool(state.view.pivot_at_mean) + 2 * previewing
    loss_map, stats = right.cut_bottom(rows)
    return {"data": data, "line": line, "map": loss_map, "stats": stats}


def _model(state: State, area: Rect) -> dict[str, Rect]:
    summary, lower = area.cut_bottom(max(7, min(area.height // 3, 14)))
    predict, tried = lower.cut_right(area.width * 11 // 20)
    return {"summary": summary, "predict": predict, "tried": tried}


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


def _finding_rows(state: State, width: int) -> int:
    """On a small screen, room for two findings; for three where the model has the terms to be collinear."""
    each = 2 if width < 165 else 1
    return each * (3 if state.size[1] >= 30 or len(state.doc.formula.terms) > 3 else 2)


def _check(state: State, area: Rect) -> dict[str, Rect]:
    plots, findings = area.cut_bottom(2 + _finding_rows(state, area.width))
    columns, rows = max(1, min(plots.width // 46, 3)), max(1, min(plots.height // 14, 2))
    if rows == 2 and len(pane_names(state)) != 6:
        columns = min(columns, 2)
    return {**_grid(state, plots, columns, rows), "findings": findings}


def _algebra(state: State, area: Rect) -> dict[str, Rect]:
    return _grid(state, area, max(1, min(area.width // 70, 2)), max(1, min(area.height // 19, 4)))


def dialog_area(state: State, lines: int, most_width: int = 76) -> Rect:
    """Centred over the views, with room for `lines` inside if the terminal has it."""
    width, height = min(state.size[0], most_width), max(min(state.size[1] - 2, lines + 2), min(state.size[1], 3))
    return Rect((state.size[0] - width) // 2, max((state.size[1] - height) // 3, state.size[1] > height), width, height)


def sheet_area(state: State, sheet: Sheet) -> Rect:
    width = min(state.size[0], 92)
    return dialog_area(state, len(sheet_lines(sheet, width - 4)), width)


def sheet_lines(sheet: Sheet, width: int) -> list[tuple[str, str, bool]]:
    """(term, text, is a heading) for each line on screen."""
    longest = max((len(term) for term, text in sheet.entries if text), default=0)
    lines: list[tuple[str, str, bool]] = []
    for term, text in sheet.entries:
        if not text:
            lines += [("", "", False)] * bool(lines) + [(term, "", True)]
        indent = min(longest + 2, width // 3) if term.strip("·") else 2 * len(term)
        for index, part in enumerate(wrap(text, max(width - indent, 4)) if text else ()):
            lines.append((pad(shorten(term if index == 0 else "", indent - 1), indent), part, False))
    return lines
