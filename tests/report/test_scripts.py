"""Exported scripts are run, under any mix of filter, weights, errors, absorbed effects and edits."""

import contextlib
import functools
import io
import math
import os
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.report.mixes import ERRORS, FORMULAS, mixed_state, panel_state
from tests.states import from_columns
from tui_regress.base.errors import InputError
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.exports import perform
from tui_regress.regression.options import ModelOptions
from tui_regress.report.summary import Summary
from tui_regress.state.effects import Export

SEEDS = range(len(FORMULAS) * len(ERRORS))  # each formula meets each kind of errors
RSCRIPT = os.environ.get("RSCRIPT_WITH_PACKAGES", "Rscript")  # sandwich and fixest may be in an R of their own
R_FIGURES = 'cat("\\nfigures", format(c(estimates, errors), digits = 15), "\\n")\n'


def run_r(script):
    Path("run.R").write_text(script, encoding="utf-8")
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    return subprocess.run([RSCRIPT, "run.R"], capture_output=True, encoding="utf-8", env=environment)


@functools.cache
def r_has(package):
    check = [RSCRIPT, "-e", f"library({package})"]
    return bool(shutil.which(RSCRIPT)) and subprocess.run(check, capture_output=True).returncode == 0


def require_r(*packages):
    if not all(map(r_has, ["stats", *packages])):
        pytest.skip(f"needs R with {', '.join(packages) or 'no package'}")


def script_of(kind, state):
    perform(Export(kind, "script"), state, TerminalStyle())
    return Path("script").read_text(encoding="utf-8")


def packages_of(script):
    return set(re.findall(r'requireNamespace\("(\w+)"', script))


def wanted_figures(state):
    table = [line for line in Summary(state.doc).coefficients if not math.isnan(line.estimate)]
    return [line.estimate for line in table] + [line.std_error for line in table]


def printed_by_python(state):
    script_of("python", state)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        runpy.run_path("script")
    lines = [line.split() for line in output.getvalue().splitlines()[1:]]
    return [float(line[-2]) for line in lines] + [float(line[-1]) for line in lines]


def assert_r_agrees(states):
    """In one run of R, which is slow to start."""
    scripts = [f"rm(list = ls())\n{script_of('r', state)}{R_FIGURES}" for state in states]
    done = run_r("".join(scripts))
    found = re.findall(r"^figures (.*)", done.stdout, re.MULTILINE)
    assert done.returncode == 0, done.stderr[-500:]
    for state, figures in zip(states, found, strict=True):
        numbers = [float(word) for word in figures.replace("NA", "nan").split()]
        assert numbers == pytest.approx(wanted_figures(state), rel=1e-6, nan_ok=True), Summary(state.doc).notes


@pytest.mark.parametrize("seed", SEEDS)
def test_python_prints_the_same_estimates_and_errors(seed):
    state = mixed_state(seed, with_retyped_cells=True)
    assert printed_by_python(state) == pytest.approx(wanted_figures(state), rel=1e-8, nan_ok=True)


@pytest.mark.parametrize("packages", [(), ("sandwich",), ("fixest",), ("fixest", "sandwich")])
def test_r_gives_the_same_estimates_and_errors(packages):
    require_r(*packages)
    states = [mixed_state(seed, with_retyped_cells=True) for seed in SEEDS]
    states = [state for state in states if packages_of(script_of("r", state)) == set(packages)]
    assert states
    assert_r_agrees(states)


def chain_of_groups(row_count, **options):
    """Each worker joins two neighbouring firms, so the effects are barely connected. The chain has one break."""
    x, noise = np.random.default_rng(0).normal(size=(2, row_count))
    rows = np.arange(row_count)
    firm = (rows + 2) // 4 + (rows >= row_count // 2)
    state = from_columns("y ~ x | worker + firm", x=x, y=x + noise + firm, worker=rows // 4, firm=firm)
    return state.with_request(ModelOptions(**options).applied_to(state.request))


@pytest.mark.parametrize("options", [{}, {"errors": "hc1"}, {"errors": "hc3"}, {"cluster": ["firm"]}])
def test_scripts_agree_on_weakly_connected_effects(options):
    state = chain_of_groups(200, **options)
    assert printed_by_python(state) == pytest.approx(wanted_figures(state), rel=1e-8)
    require_r(*packages_of(script_of("r", state)))
    assert_r_agrees([state])


@pytest.mark.parametrize("options", [{}, {"errors": "hc3"}, {"cluster": ["firm"]}])
@pytest.mark.parametrize("terms", ["I(x/1e+07) + I(z * 1e+07)", "x + I(founded * 1e+07) + offset(z) + offset(size)"])
def test_absorbed_scripts_keep_the_same_columns_in_any_units(terms, options):
    state = panel_state(f"y ~ {terms} | firm + year", **options)
    assert printed_by_python(state) == pytest.approx(wanted_figures(state), rel=1e-8)
    require_r(*packages_of(script_of("r", state)))
    assert_r_agrees([state])


@pytest.mark.parametrize("terms", ["cut(size, 3) + x", "ifelse(z > 0, 'up', 'down')", "I(size^x) + I(2^abs(z))"])
def test_fixest_reads_computed_categories_and_powers_as_they_are_meant(terms):
    state = panel_state(f"y ~ {terms} | firm")
    script = script_of("r", state)
    assert re.search(r"feols\(y ~ (factor\(|I\(size\^\(x\)\) \+ I\(2\^\(abs)", script)
    require_r("fixest")
    assert_r_agrees([state])


def test_large_data_goes_beside_a_script_with_the_columns_of_its_filter_and_weights():
    x, z, noise = np.random.default_rng(0).normal(size=(3, 15_000))
    state = from_columns("y ~ x", x=x, y=x + noise, z=z, w=np.exp(noise / 9))
    state = state.with_request(ModelOptions(where="z > 0", weights="w").applied_to(state.request))
    assert printed_by_python(state) == pytest.approx(wanted_figures(state), rel=1e-8)
    assert Path("script-data.csv").exists()
    require_r()
    assert_r_agrees([state])


def test_the_filter_and_the_weights_are_code():
    state = panel_state("y ~ x", where='arm == "sham" & z > 0', weights="1/size")
    script = script_of("r", state)
    assert 'd <- subset(d, arm == "sham" & z > 0)' in script and "lm(y ~ x, data = d, weights = 1/size)" in script
    assert re.search(
        r"^condition = .*d\['z'\].*\nd = keep.*\nweights = .*d\['size'\]", script_of("python", state), re.M
    )


@pytest.mark.parametrize(
    ("formula", "modules"), [("y ~ x | firm", {"numpy"}), ("y ~ x | firm + year", {"numpy", "scipy"})]
)
def test_python_needs_scipy_only_for_several_effects(formula, modules):
    script = script_of("python", panel_state(formula, cluster=["firm"], weights="size"))
    assert set(re.findall(r"^(?:import|from) (\w+)", script, re.MULTILINE)) == modules


def test_r_names_a_missing_package():
    require_r()
    done = run_r("requireNamespace <- function(...) FALSE\n" + script_of("r", panel_state("y ~ x | firm")))
    assert done.returncode and done.stdout == ""
    assert 'needs the package fixest 0.13 or later: install.packages("fixest")' in done.stderr


@pytest.mark.parametrize("kind", ["r", "python"])
@pytest.mark.parametrize("formula", ["y ~ 1 | firm", "y ~ founded | firm"])
def test_absorbed_effects_alone_give_no_script(kind, formula):
    with pytest.raises(InputError, match="no coefficient beside the absorbed effects"):
        script_of(kind, panel_state(formula))
