"""The whole screen, from a state."""

import re
from collections.abc import Callable
from typing import Any

from tui_regress.base.glyphs import Glyphs
from tui_regress.base.rect import Rect
from tui_regress.base.text import counted, shorten, width
from tui_regress.commands.command import active_scopes
from tui_regress.commands.table import hints
from tui_regress.draw import data_pane, ink, map_pane, sidebar
from tui_regress.draw.frame import Frame
from tui_regress.draw.pane import Pane
from tui_regress.model import layout, notes
from tui_regress.model.derived import Pending, if_ready
from tui_regress.model.state import PAGES, State


def _painter(state: State, name: str) -> Callable[[Pane], None]:
    """The other views load when they are first shown, which keeps the first frame quick."""
    if state.view.page == "Fit":
        return {"data": data_pane.paint, "map": map_pane.paint, "line": sidebar.paint_line}.get(
            name, sidebar.paint_stats
        )
    from tui_regress.draw import algebra_page, check_page, model_page, rows_page, space_page

    return {
        "summary": model_page.paint_summary,
        "predict": model_page.paint_prediction,
        "tried": model_page.paint_tried,
        "findings": check_page.paint_findings,
        "3d": space_page.paint,
        "card": algebra_page.paint,
        "rows": rows_page.paint,
    }.get(name.split()[0], check_page.paint_plot)


def _paint_pane(pane: Pane) -> None:
    """While a result is computed the pane shows what it last did, faded and marked, and so never as current."""
    key = f"pane {pane.name}"
    try:
        _painter(pane.state, pane.name)(pane)
    except Pending:
        last: Frame | None = pane.memory.get(key)
        pane.frame.clear()
        if last is not None and last.chars.shape == pane.frame.chars.shape:
            pane.frame.paste(last)
            pane.frame.inks[:] = ink.FAINT
        pane.open("")
        pane.frame.caption([("working…", ink.ACCENT)], 0)
    else:
        pane.memory[key] = pane.frame


def _tabs(screen: Frame, state: State) -> None:
    column, roomy = 0, screen.width >= 64
    for number, page in enumerate(PAGES, 1):
        if page == state.view.page:
            column = screen.write(column, 0, f" {number} {page} ", ink.TAB)
        elif roomy:
            column = screen.write_all(column, 0, [(f" {number}", ink.FOCUS), (f" {page} ", ink.PLAIN)])
    doc, room = state.doc, screen.width - column - 2
    model = if_ready(lambda: doc.model)
    title, rows = doc.data.source.title, counted(model.fit.n if model else doc.row_count, "row")
    parts = [title, doc.formula.text, rows]
    if width(" · ".join(parts)) > room:
        parts = [shorten(title if len(doc.formula.terms) < 2 else doc.formula.text, room - len(rows) - 3), rows]
    screen.write_right(screen.width - 1, 0, shorten(" · ".join(filter(None, parts)), room), ink.QUIET)


def changes(state: State) -> str:
    """Whatever makes the result differ from a plain fit to the whole file."""
    doc = state.doc
    model = if_ready(lambda: doc.model)
    missing = notes.missing_count(model) if model else 0
    edits, moved = doc.edits, len(doc.edits.changed) - doc.edits.added
    parts = [f"{counted(missing, 'row')} missing"] * bool(missing)
    if edits.excluded:
        only = f"row {min(edits.excluded) + 1}" if len(edits.excluded) == 1 else counted(len(edits.excluded), "row")
        parts.append(f"{only} excluded")
    parts += [f"{moved} moved"] * (moved > 0) + [f"{edits.added} added"] * bool(edits.added)
    parts += [f"noise ×{len(edits.noise)}"] * bool(edits.noise) + ["HC3"] * doc.robust
    parts += [f"{doc.loss} loss" + " in Fit only" * (state.view.page not in ("Fit", "3D"))] * (doc.loss != "squared")
    parts += [f"{counted(len(doc.table.notes), 'note')} on the file: d"] * bool(doc.table.notes)
    return " · ".join(parts)


def _state_changes(body: Frame, said: str) -> None:
    """In the bottom border. A pane's own caption there gives way whole, leaving no stub."""
    if end := body.caption([(said, ink.ACCENT)]):
        rest = "".join(map(chr, body.chars[-1, end + 2 :].tolist()))
        stub = re.split("───|─?╯|╰", rest)[0]
        body.write(end + 2, body.height - 1, "─" * len(stub), int(body.inks[-1, 0]))


def _bottom_line(screen: Frame, message: str, keys: list[tuple[str, str]], pinned: int) -> None:
    """The message, then as many hints as fit. The last `pinned` hints are the last to go."""
    row, column = screen.height - 1, 1
    if message:
        column = screen.write_all(1, row, [(message, ink.STRONG)]) + 3
    room, chosen = screen.width - column + 2, set()
    for index in (*range(len(keys) - pinned, len(keys)), *range(len(keys) - pinned)):
        room -= width(" ".join(keys[index])) + 2
        if room < 0:
            break
        chosen.add(index)
    if message:  # at the right, where they hold still as messages change
        column = screen.width + 1 - sum(width(" ".join(keys[index])) + 2 for index in chosen)
    for index in sorted(chosen):
        column = (
            screen.write(screen.write(column, row, keys[index][0], ink.FOCUS) + 1, row, keys[index][1], ink.QUIET) + 2
        )


def compose(
    state: State, memory: dict[str, Any] | None = None, status: Callable[[], str] = str, glyphs: Glyphs = "unicode"
) -> Frame:
    """`status`, which tells of work in progress, takes the place of the last message."""
    screen, focus, area = Frame.blank(*state.size), layout.focused(state), layout.body(state)
    memory = {} if memory is None else memory
    for name, rect in layout.panes(state).items():
        if rect.width > 4 and rect.height > 2:
            _paint_pane(Pane(state, name, rect, screen.part(rect), name == focus, memory, glyphs))
    _tabs(screen, state)
    if area.height > 2:
        _state_changes(screen.part(area), changes(state))
    keys, pinned = hints(active_scopes(state)), 2
    if state.lesson or state.dialog:
        from tui_regress.draw import dialogs

        screen = screen.copy()  # so that the panes are remembered without what lies over them
        if state.lesson:
            dialogs.paint_lesson(
                screen.part(Rect(0, area.top + area.height, area.width, layout.LESSON_ROWS)), state.lesson
            )
        if state.dialog:
            keys, pinned = dialogs.paint_dialog(screen, state), 1
    _bottom_line(screen, status() or state.message * (state.dialog is None), keys, pinned)
    screen.mend()
    return screen
