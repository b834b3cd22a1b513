"""Every function against R's own, and the source for scripts against what is computed here."""

import shutil
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tui_regress.data.table import TextColumn
from tui_regress.formula.columns import rows_of, values_of
from tui_regress.formula.conditions import parse_condition, parse_weights
from tui_regress.formula.functions.table import FUNCTIONS
from tui_regress.formula.lags import with_lag_columns
from tui_regress.formula.script_source import python_design, r_design
from tui_regress.formula.spelling import r_numbers, r_string, r_strings

# R reads these as they are typed, and must give the same names and columns.
AS_IN_R = [
    "log(y) ~ arm * poly(x, 2L) + poly(size, 2, raw = TRUE):abs(x - 3)",
    "y ~ log(size, 2) + log(size, base = 3) + log(b = 10, size + 1) + log(y, size + 1) + log1p(size) + expm1(x)",
    "y ~ log2(size) + log10(size + 3) + sqrt(size) + exp(x/3) + sign(x) + qlogis(size/100)",
    "y ~ sin(2 * pi * size/12) + cos(x) + tan(x) + asin(size/100) + acos(x/20) + atan(x)",
    "y ~ sinh(x) + cosh(x) + tanh(x) + asinh(x) + atanh(size/100)",
    "y ~ floor(x) + ceiling(size/7) + trunc(x) + round(size/2) + round(x, 2) + round(size/20, 1) + round(size, -1)",
    "y ~ I(size %% 7) + I(-size %/% 7) + I(2 * x %% -1.5) + I(size %% 7 %in% c(0, 6)) + I(size %in% 10:40)",
    "y ~ pmax(x - 1, 0) + pmin(x, 1, size/30) + pmax(gappy, 4, na.rm = TRUE) + pmin(gappy, 6)",
    "y ~ I(x - mean(x)) + I((size - median(size))^2/var(size)) + I(x^2/sd(x)) + I(sqrt(size/sum(size)))",
    "y ~ I(log(size - min(size) + 1)/max(x)) + I(x > quantile(x, 0.7)) + I(gappy - mean(gappy, na.rm = TRUE))",
    "scale(y) ~ scale(x) + scale(gappy) + scale(size, scale = F) + scale(cyl, FALSE) + scale(zeros, 3, 2 * sd(x))",
    "y ~ ns(x, 4) + ns(size) + ns(gappy, df = 3):passed",
    "y ~ ns(x, knots = c(1, -1)) + ns(size, df = 4, Boundary.knots = c(20, 80))",
    "y ~ ns(x, 5, intercept = TRUE) + ns(size, knots = quantile(size, c(0.3, 0.6)), Bound = range(size) + 1) - 1",
    "y ~ bs(x, df = 5) + bs(size) + bs(gappy, degree = 1, knots = median(gappy, na.rm = T))",
    "y ~ bs(x, 6, degree = 2, intercept = T) + bs(size, knots = seq(30, 70, 20), Boundary.knots = c(10, 90)) - 1",
    "y ~ bs(zeros, 6)",
    "y ~ ns(zeros, 4)",
    "y ~ cut(size, c(0, 20, 50, 100)) + cut(x, 3) + cut(gappy, c(-Inf, 5, Inf), right = FALSE)",
    "y ~ cut(size, quantile(size), include.lowest = TRUE) + cut(x, c(-1, 0.12345, 0.12349, 9))",
    'y ~ cut(x, 2, labels = c("low", "high")) + cut(size, 4, FALSE) + cut(cyl, c(4, 6, 8), right = F, include = T) - 1',
    "y ~ cut(size, seq(0, 100, length.out = 4), dig.lab = 5) + as.numeric(cut(x, 4))",
    "y ~ cut(size, quantile(size, 0:3/3))",
    'y ~ relevel(arm, ref = "placebo") * x + relevel(factor(cyl), "8") + relevel(holey, 3)',
    'y ~ factor(cyl, levels = c(8, 4)) + factor(arm, c("sham", "drug", "placebo"), c("S", "D", "P"))',
    'y ~ factor(cyl, labels = c("few", "many", "many")) + factor(holey, labels = "L") + as.factor(x > 0)',
    "y ~ as.numeric(arm) + as.numeric(factor(cyl)) + as.integer(x) + as.double(x > 1) + as.numeric(flag)",
    'I(as.numeric(passed) - 1) ~ as.numeric(relevel(arm, "sham")) + as.numeric(factor(holey))',
    'I(y > 20) ~ x + ifelse(arm == "drug", 1, 0) + ifelse(is.na(gappy), 0, gappy) + is.na(gappy)',
    "y ~ ifelse(x > 0, 'up', ifelse(size > 50, 'Big', 'a \"b\"')) + ifelse(flag, x > 1, FALSE) + ifelse(x > 3, NA, x)",
    "y ~ I(x > 0) * size + (size <= 30) + I(gappy > 5 & x > 0) + I(!(gappy > 6 | maybe))",
    'y ~ I(arm != "sham" & !flag) + I(holey %in% c("p", "r")) + I(flag * x) + flag + I(maybe == TRUE) + I(zeros & x)',
    "y ~ x + offset(2 * x) + offset(log(gappy + 9))",
    "y ~ interaction(arm, cyl)",
    "y ~ x + interaction(x > 0, holey, passed, drop = TRUE)",
    "y > 20 ~ x",
    "flag ~ x",
]
# R has no such function, or treats these otherwise.
OURS = [
    "y ~ year(day) + quarter(day) + factor(month(day)) + day(day) + weekday(time) + hour(time) + year(day + 100)",
    'y ~ I(day >= "2001-02-03") + I(time - as.Date("2024-01-01")) + I(as.Date(time) - min(day))',
    "y ~ lag(y) + lag(x, 2) + log(lag(size)) + lag(arm) + lag(x > 0, k = 3) + lag(lag(gappy))",
    "y ~ poly(gappy, 2) + I(gappy^3 - mean(gappy)) + cut(gappy, quantile(gappy, c(0, 0.5, 1)))",
    "y ~ cut(zeros, quantile(zeros), include.lowest = TRUE)",
    "y ~ cut(zeros, quantile(zeros), labels = FALSE)",
    "y ~ ns(log(zeros), 2) + scale(1/zeros)",
    'y ~ I(arm == was) + ifelse(x > 0, holey, "none") + relevel(x > 1, "TRUE") + I(cyl == "4")',
    "y ~ . - holey - gappy - maybe - time",
    "passed ~ x",
    'relevel(passed, "yes") ~ x',
    "maybe ~ x",
    "factor(cyl > 4) ~ x",
    "y/2 - x ~ size",
]
CONDITIONS = [
    "x < 1 & (arm != 'sham' | cyl %in% c(4, 5))",
    "gappy > 5 | maybe",
    "!(gappy > 5 & holey == 'p')",
    "gappy %in% c(NA, 1)",
    "size > mean(size) + 0.5 & abs(scale(gappy)) < 1",
    "day >= '2001-02-03' & weekday(time) <= 5",
    "lag(x) > x",
    "flag",
]
WEIGHTS = ["size", "1/size^2", "size/mean(size)", "ifelse(arm == 'drug', 2, 1)", "cut(x, 3, labels = FALSE)"]
BEYOND = {"x": [-15.0, 0.3, 12.0], "size": [-20.0, 41.0, 170.0]}
CURVES = ["poly(x, 3)", "ns(x, 4)", "bs(x, 5)", "bs(size, 3, degree = 1)", "ns(size, 3, intercept = T)", "scale(x)"]

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")


def r_frame(table, names, *, reads_logicals=False):
    lines = [f"d <- data.frame(row.names = 1:{len(table)})"]
    for name in names:
        column = table.column(name)
        source = r_numbers(column.values)
        if isinstance(column, TextColumn):
            source = f"factor({r_strings(column.levels)}[{source} + 1], levels = {r_strings(column.levels)})"
            if reads_logicals and name in ("flag", "maybe"):
                source = f"as.logical({source})"
        lines.append(f"d[[{r_string(name)}]] <- {source}")
    return lines


def run_r(blocks, folder):
    """What each block of lines prints, as lines. A block's definitions are its own."""
    show = 'show <- function(x) writeLines(paste(sprintf("%.17g", as.numeric(x)), collapse = " "))'
    parts = ["try(local({\n" + "\n".join(block) + '\n}), outFile = stdout())\ncat("====\\n")' for block in blocks]
    script = folder / "script.R"
    script.write_text("\n".join([show, *parts]) + "\n")
    output = subprocess.run(["Rscript", script], capture_output=True, text=True, check=True).stdout
    return [part.splitlines() for part in output.split("====\n")[:-1]]


def numbers(line):
    return np.array(line.replace("NA", "nan").split(), dtype=float)


def in_fit(spec, values):
    """The design, and the response less the offset, in the rows that can be used."""
    values = values if spec.usable is None else rows_of(values, spec.usable)
    offset = spec.offset(values)
    return np.column_stack([spec.design(values), spec.response(values) - (0 if offset is None else offset)])


SHOW_FIT = [
    "frame <- model.frame(m)",
    "show(cbind(model.matrix(m), model.response(frame) - if (is.null(m$offset)) 0 else m$offset))",
    'writeLines(paste(names(coef(m)), collapse = "\\t"))',
]


def test_every_function_is_tried_here():
    texts = " ".join(AS_IN_R + OURS)
    assert [name for name in FUNCTIONS if f"{name}(" not in texts] == []


@needs_r
def test_names_and_columns_are_rs(survey, learned, tmp_path):
    frame = r_frame(survey, [column.name for column in survey.columns], reads_logicals=True)
    blocks = [[*frame, "library(splines)", f"m <- lm({text}, d)", *SHOW_FIT] for text in AS_IN_R]
    for text, (cells, names) in zip(AS_IN_R, run_r(blocks, tmp_path), strict=True):
        spec, values = learned(text, survey)
        assert spec.names == tuple(names.split("\t"))
        assert_allclose(in_fit(spec, values).ravel(order="F"), numbers(cells), rtol=1e-11, atol=1e-12, err_msg=text)


@needs_r
def test_curves_carry_on_beyond_the_data_as_rs_do(survey, learned, tmp_path):
    new = f"new <- data.frame(x = {r_numbers(BEYOND['x'])}, size = {r_numbers(BEYOND['size'])})"
    start = [*r_frame(survey, ["y", "x", "size"]), "library(splines)", new]
    blocks = [[*start, f"show(model.matrix(delete.response(terms(lm(y ~ {each}, d))), new))"] for each in CURVES]
    for curve, (cells,) in zip(CURVES, run_r(blocks, tmp_path), strict=True):
        design = learned(f"y ~ {curve}", survey)[0].design({name: np.array(x) for name, x in BEYOND.items()})
        assert_allclose(design.ravel(order="F"), numbers(cells), rtol=1e-10, atol=1e-11, err_msg=curve)


@needs_r
def test_r_source_gives_the_design(survey, learned, tmp_path):
    included = np.arange(len(survey)) % 7 > 0
    blocks = []
    expected = []
    for text in AS_IN_R + OURS:
        spec, values = learned(text, survey, included)
        source = r_design(spec, {"x": "the x"})
        used = included if spec.usable is None else included & spec.usable
        given = included if source.needs_all_rows else used
        blocks.append(
            [
                *r_frame(with_lag_columns(survey, spec.formula.lags), spec.formula.columns),
                'names(d)[names(d) == "x"] <- "the x"',
                f"d$used <- {r_numbers(used)} == 1",
                f"d <- d[{r_numbers(given)} == 1, ]",
                *source.setup,
                f"m <- lm({source.formula}, d, subset = used)",
                *SHOW_FIT,
            ]
        )
        expected.append(in_fit(spec, values)[included if spec.usable is None else included[spec.usable]])
    for text, matrix, lines in zip(AS_IN_R + OURS, expected, run_r(blocks, tmp_path), strict=True):
        assert not lines[0].startswith("Error"), (text, lines)
        assert_allclose(matrix.ravel(order="F"), numbers(lines[0]), rtol=1e-11, atol=1e-12, err_msg=text)


def run_python(source, expression, values):
    names = {"d": values}
    exec("\n".join(source.imports + source.definitions), names)
    with np.errstate(all="ignore"):
        return eval(expression, names)


@pytest.mark.parametrize("text", AS_IN_R + OURS)
def test_python_source_gives_the_design_from_a_few_rows(survey, learned, text):
    spec, values = learned(text, survey)
    values = rows_of(values if spec.usable is None else rows_of(values, spec.usable), slice(20))
    source = python_design(spec, lambda name: f"d[{name!r}]")
    expression = f"np.column_stack([{', '.join(source.columns)}, {source.response} - {source.offset or 0}])"
    offset = spec.offset(values)
    expected = np.column_stack([spec.design(values), spec.response(values) - (0 if offset is None else offset)])
    assert_allclose(run_python(source, expression, values), expected, rtol=1e-13, atol=1e-14)


def expressions(table):
    parsed = [parse_condition(text, table) for text in CONDITIONS] + [parse_weights(text, table) for text in WEIGHTS]
    for expression in parsed:
        lagged = with_lag_columns(table, expression.lags)
        yield expression.learn(table), lagged, rows_of(values_of(lagged, expression.columns), slice(40))


def test_python_source_gives_conditions_and_weights_from_a_few_rows(survey):
    for learned, _, values in expressions(survey):
        source = learned.python_source(lambda name: f"d[{name!r}]")
        assert_allclose(run_python(source, source.expression, values), learned.evaluate(values), rtol=1e-14)


@needs_r
def test_r_source_gives_conditions_and_weights_from_a_few_rows(survey, tmp_path):
    cases = list(expressions(survey))
    blocks = []
    for learned, table, _ in cases:
        source = learned.r_source({})
        frame = r_frame(table, learned.expression.columns)
        blocks.append([*frame, *source.setup, f"show(with(d[1:40, , drop = FALSE], {source.expression}))"])
    for (learned, _, values), (cells,) in zip(cases, run_r(blocks, tmp_path), strict=True):
        assert_array_equal(np.isnan(numbers(cells)), np.isnan(learned.evaluate(values)))
        assert_allclose(numbers(cells), learned.evaluate(values), rtol=1e-14, err_msg=learned.expression.text)
