"""Which diagnostic plots there are: those of every model, and those that its times and its findings call for."""

from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.regression.diagnostics import Diagnostic, diagnostics_of, time_plot
from tui_regress.regression.findings import Finding, findings
from tui_regress.state.state import State
from tui_regress.views.panes import FINDINGS, PaneId, PaneKind


def ready_findings(state: State) -> tuple[Finding, ...]:
    """None of them while they are being looked for."""
    return if_ready(lambda: findings(state.model)) or ()


def plot_panes(state: State) -> tuple[PaneId, ...]:
    """As they are shown and numbered, with the added-variable plots last."""
    plots = _all_plots(state)
    numbers = sorted(range(len(plots)), key=lambda number: plots[number].term is not None)
    return tuple(PaneId(PaneKind.DIAGNOSTIC, number) for number in numbers)


def marked_finding(state: State) -> Finding | None:
    """The one that Enter acts on: the cursor's, unless the focused plot is that of another."""
    found = ready_findings(state)
    if not found:
        return None
    at_cursor = found[state.view.finding_cursor % len(found)]
    order = check_focus_order(state)
    focused = order[state.view.focus % len(order)]
    in_focused_plot = (each for each in (at_cursor, *found) if diagnostic_pane(state, each.plot) == focused)
    return next(in_focused_plot, at_cursor)


def check_focus_order(state: State) -> tuple[PaneId, ...]:
    return *plot_panes(state), FINDINGS


def diagnostic_pane(state: State, diagnostic: Diagnostic) -> PaneId:
    usual = diagnostics_of(state.request.formula)
    plots = usual if diagnostic in usual else _all_plots(state)
    return PaneId(PaneKind.DIAGNOSTIC, plots.index(diagnostic))


def diagnostic_in(state: State, pane: PaneId) -> Diagnostic:
    usual = diagnostics_of(state.request.formula)
    return usual[pane.number] if pane.number < len(usual) else _all_plots(state)[pane.number]


@cached(keep=2)
def _all_plots(state: State) -> list[Diagnostic]:
    """The findings' own come last, so that no other pane's number changes when they are found."""
    plots = [*diagnostics_of(state.request.formula), time_plot(state.request)]
    plots += [finding.plot for finding in ready_findings(state)]
    return [plot for plot in dict.fromkeys(plots) if plot is not None]
