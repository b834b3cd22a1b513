"""Commands that choose a finding and apply its remedy."""

from functools import partial

from tui_regress.base.background import if_ready
from tui_regress.base.errors import InputError
from tui_regress.base.text import width
from tui_regress.commands.direction import Direction
from tui_regress.commands.modelling import with_formula
from tui_regress.commands.on_selected import row_menu
from tui_regress.commands.selection import select
from tui_regress.regression.findings import Finding, Remedy, findings
from tui_regress.regression.notes import row_name
from tui_regress.state.dialogs import Hint, ItemPreview, Menu, MenuItem
from tui_regress.state.state import State
from tui_regress.views import layout, panes
from tui_regress.views.check_plots import diagnostic_pane, marked_finding, ready_findings
from tui_regress.views.finding_lines import advice_sentence
from tui_regress.views.remedy_preview import remedy_preview

_LAST_PANE = -1  # the findings, however many plots come before them
_MENU_HINTS = (Hint("↑↓", "choose"), Hint("enter", "apply it"), Hint("esc", "cancel"))


def has_remedy(state: State) -> bool:
    finding = marked_finding(state)
    return finding is not None and bool(finding.remedies)


def has_other_finding(state: State) -> bool:
    return len(ready_findings(state)) > 1


def step_finding(state: State, direction: Direction) -> State:
    count = max(len(findings(state.model)), 1)
    return state.with_view(finding_cursor=(state.view.finding_cursor % count + direction.list_step) % count)


def apply_remedy(state: State) -> State:
    """That of the marked finding, or a menu of them. A finding that is out of sight is only brought into it."""
    if not findings(state.model):
        if layout.focused_pane(state) != panes.FINDINGS:
            return row_menu(state)  # as Enter does in any other plot
        raise InputError("There is no finding to remedy.")
    finding = marked_finding(state)
    assert finding is not None
    state = state.with_view(finding_cursor=findings(state.model).index(finding))
    if panes.FINDINGS not in layout.pane_areas(state):
        return state.with_view(focus=_LAST_PANE)
    if not finding.remedies:
        raise InputError(f"No change to the model remedies this: {finding.advice}.")
    # The plots that the finding brought may go, so the focus is to be put where it can stay.
    focus = _LAST_PANE if layout.focused_pane(state) == panes.FINDINGS else 0
    if len(finding.remedies) == 1:
        return _apply(finding, finding.remedies[0], focus, state)
    items = [_menu_item(state, finding, remedy, focus) for remedy in finding.remedies]
    menu = Menu[State](
        f"{finding.kind}: which remedy?",
        items,
        hints=_MENU_HINTS,
        about=advice_sentence(finding),
        searchable=False,
        cancel=lambda now: now.with_view(focus=state.view.focus),
        docked=True,
    )
    return _on_plot_of(finding, state).with_dialog(menu)  # where one pane has to do, it is the plot


def _on_plot_of(finding: Finding, state: State) -> State:
    return state.with_view(focus=layout.focus_order(state).index(diagnostic_pane(state, finding.plot)))


def _menu_item(state: State, finding: Finding, remedy: Remedy, focus: int) -> MenuItem[State]:
    def preview() -> ItemPreview:
        return ItemPreview(remedy_preview(state, remedy))

    return MenuItem(remedy.label, "", partial(_apply, finding, remedy, focus), preview=preview)


def _apply(finding: Finding, remedy: Remedy, focus: int, state: State) -> State:
    change = if_ready(lambda: remedy_preview(state, remedy))
    if remedy.row is not None:
        selected = select(_on_plot_of(finding, state).with_view(show_influence=True), remedy.row)
        name = row_name(state.request.table, remedy.row)
        return selected.saying(f"x excludes {name}; {change}" if change else f"x excludes {name}.")

    changed = with_formula(state, remedy.request.formula).with_request(remedy.request)
    changed = changed.with_view(focus=focus, finding_cursor=0)
    message = f"Applied: {remedy.label}. {change or ''}".rstrip()
    if change and width(message) >= state.size.width:  # the new formula or errors are in sight anyway
        message = f"Applied. {change}"
    return changed.saying(message)
