import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt

from tests.driving import Player
from tests.states import from_columns, from_file, from_sample
from tui_regress import fit
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.exports import content, perform
from tui_regress.files.source import stamp_of
from tui_regress.regression.options import ModelOptions
from tui_regress.report.summary import Summary
from tui_regress.state.effects import Export

needs_r = pytest.mark.skipif(not shutil.which("Rscript") and not os.environ.get("CI"), reason="R is not installed")
AWKWARD = "<b>[a](http://x.y) *b* `c` | $(touch hit) \"'\\ é\n#"


def export(kind, state):
    return b"".join(content(kind, state, Summary(state.doc))).decode()


def awkward_state():
    x, e = np.random.default_rng(0).normal(size=(2, 12))
    labels = [f"=1+{row}{AWKWARD}" for row in range(12)]
    return from_columns("y ~ .", **{AWKWARD: x, "@g": ["=cmd()", AWKWARD, "-c"] * 4, "who": labels, "y": x + e})


def run_r(path):
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    return subprocess.run(["Rscript", path], capture_output=True, text=True, check=True, env=environment).stdout


def test_the_plane_prints_as_in_r():
    # R 4: set.seed(123); x1 <- rnorm(100, 10, 2); x2 <- rnorm(100, 5, 1); y <- 3 + 1.5*x1 - 2*x2 + rnorm(100, 0, 2)
    rows = [line.split() for line in export("text", from_sample("plane")).splitlines()]
    assert ["-3.7460", "-1.3215", "-0.2489", "1.2427", "4.1597"] in rows
    assert ["(Intercept)", "4.3637", "1.4889", "2.931", "0.00422", "**"] in rows
    assert ["x1", "1.3668", "0.1049", "13.034", "<", "2e-16", "***"] in rows
    assert ["x2", "-1.9524", "0.1980", "-9.861", "2.68e-16", "***"] in rows
    assert [row[1] for row in rows if row[:1] == ["F-statistic:"]] == ["140.3"]


@needs_r
def test_the_summary_is_laid_out_as_r_lays_it_out(tmp_path):
    states = []
    for seed in range(40):
        draw = np.random.default_rng(seed)
        a, b, e = draw.normal(size=(3, int(draw.integers(10, 60))))
        sizes = 10.0 ** draw.integers(-6, 7, 3) if seed % 2 else 10.0 ** draw.integers(-1, 3, 3)
        y = (a * draw.normal() * 2 + b * draw.normal() / 3 + e + draw.normal()) * sizes[2]
        states.append(from_columns("y ~ a + b", a=a * sizes[0], b=b * sizes[1], y=y))
    (tmp_path / "all.R").write_text("\n".join(export("r", state) for state in states))

    def summaries(text):
        text = re.sub(r"^Caution: p-values in doubt.*\n", "", text, flags=re.MULTILINE)  # R has no findings
        return [" ".join(part.split()) for part in re.findall(r"Residuals:.*?p-value:[^\n]*", text, re.DOTALL)]

    assert summaries("".join(export("text", state) for state in states)) == summaries(run_r("all.R"))


def clashing_columns():
    """Level B of `site` and the column `siteB` have the same name in R."""
    draw = np.random.default_rng(1)
    return {"site": ["A", "B"] * 6, "siteB": draw.normal(size=12), "y": draw.normal(size=12)}


def state_with_odd_text(text):
    """The text is a column's name, a level, and in the notes."""
    x, y, z = np.random.default_rng(2).normal(size=(3, 12))
    x[0] = np.nan
    return from_columns("y ~ .", **{text: x, "column2": z, f"{text}1": [text, "b", "c"] * 4, "y": y})


def curve_with_gaps():
    a, b, y = np.random.default_rng(3).uniform(1, 9, size=(3, 14))
    b[2] = np.nan
    y[5] = 0.0
    return Player(from_columns("log(y) ~ poly(a, 2) + usable", a=a, usable=b, y=y)).press("x").state


SCRIPTED = {
    "clashing names": lambda: from_columns("y ~ site + siteB", **clashing_columns()),
    "dots": lambda: state_with_odd_text("..1"),
    "three dots": lambda: state_with_odd_text("..."),
    "direction override": lambda: state_with_odd_text("a\u202eb"),
    "not a character": lambda: state_with_odd_text("a\ufffeb"),
    "curve with gaps": curve_with_gaps,
    "edited": lambda: Player(from_sample("duncan", "prestige ~ income * type")).press("i x n . space up right a").state,
    "missing": lambda: (
        Player(from_sample("penguins", "log(body_mass_g) ~ poly(bill_length_mm, 2) + sex + factor(year)"))
        .press("x")
        .state
    ),
    "no intercept": lambda: from_sample("penguins", "bill_depth_mm/2 ~ species:bill_length_mm + I(year^2) - 1"),
    "awkward": awkward_state,
    "timestamps": lambda: from_columns("y ~ x + z", x=1.8e9 + np.arange(9), z=np.ones(9), y=np.sin(np.arange(9))),
    "large": lambda: (
        Player(from_columns("y ~ x", x=np.arange(30_000), y=np.sin(np.arange(30_000) / 1e4))).press("x").state
    ),
}


def wanted_by(state, field):
    return [term[field] for term in json.loads(export("json", state))["coefficients"] if term["estimate"] is not None]


@pytest.mark.parametrize("case", SCRIPTED)
def test_the_python_script_prints_the_same_fit(case, tmp_path):
    state = SCRIPTED[case]()
    perform(Export("python", "my_fit.py"), state, TerminalStyle())
    lines = subprocess.run(
        [sys.executable, "my_fit.py"], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert [float(line.split()[-2]) for line in lines[1:]] == pytest.approx(wanted_by(state, "estimate"), 1e-8)
    assert [float(line.split()[-1]) for line in lines[1:]] == pytest.approx(wanted_by(state, "std_error"), 1e-8)
    assert not (tmp_path / "hit").exists()


@needs_r
@pytest.mark.parametrize("case", SCRIPTED)
def test_the_r_script_gives_the_same_fit(case, tmp_path):
    state = SCRIPTED[case]()
    perform(Export("r", "fit.R"), state, TerminalStyle())
    with (tmp_path / "fit.R").open("a") as script:
        script.write('cat("\\n", format(na.omit(coef(m)), digits = 15), "\\n")')
    printed = run_r("fit.R").splitlines()[-1].split()
    assert list(map(float, printed)) == pytest.approx(wanted_by(state, "estimate"), 1e-6)
    assert not (tmp_path / "hit").exists()


@pytest.mark.parametrize("kind", ["text", "markdown", "json", "plot", "r", "python"])
def test_every_result_states_what_was_changed(kind):
    state = Player(from_sample("penguins")).press("x . space up space a space n").state
    text = export(kind, state).replace("\\", "")
    for said in ("1 row excluded: 1", "1 row moved: 2", "1 row added: 345", "2 rows left out", "noise was added"):
        assert said in text


def test_the_row_tables_mark_each_edit():
    state = Player(from_sample("penguins")).press("x . space up space a space").state
    for kind in ("rows", "data"):
        rows = list(csv.DictReader(io.StringIO(export(kind, state))))
        assert [rows[k]["status"] for k in (0, 1, 2, 3, 344)] == ["excluded", "moved", "used", "missing", "added"]
    rows = list(csv.DictReader(io.StringIO(export("rows", state))))
    assert (rows[0]["leverage"], rows[3]["fitted"]) == ("", "") and rows[0]["residual"]


def test_users_text_stays_text():
    state = awkward_state()
    html = MarkdownIt("gfm-like").render(export("markdown", state))
    assert set(re.findall(r"<(\w+)", html)) <= {"h2", "h3", "table", "thead", "tbody", "tr", "th", "td", "ul", "li"}
    for table in html.split("<table>")[1:]:
        assert len({row.count("<td") for row in table.split("<tr>")[2:]}) == 1
    for kind in ("rows", "data"):
        cells = [cell for row in csv.reader(io.StringIO(export(kind, state))) for cell in row]
        assert not [cell for cell in cells if re.match(r"[=@+]|-\D", cell)]
    svg = ElementTree.fromstring(export("svg", state))
    assert "<b>[a]" in "".join(svg.itertext()) and "url(http" not in export("svg", state).replace('"', "")
    assert json.loads(export("json", state))["influential_rows"][0]["label"].endswith(AWKWARD)


def test_the_plot_shows_the_fit_and_not_a_line_moved_by_hand():
    assert export("plot", Player(from_sample("cars")).press("b*9").state) == export("plot", from_sample("cars"))


def test_an_export_asks_before_overwriting_and_never_overwrites_the_input(tmp_path):
    data = tmp_path / "in.csv"
    old = tmp_path / "old.txt"
    data.write_text("x,y\n1,2\n2,5\n3,5\n")
    old.write_text("keep")
    os.link(data, tmp_path / "alias.csv")
    player = Player(from_file("in.csv")).press("e enter")
    for name in ("in.csv", "./alias.csv"):
        assert "input file" in player.enter(name).state.dialog.error
    assert "exists" in player.enter("old.txt").screen
    player.press("enter")
    assert old.read_text() == "keep"
    player.enter("old.txt").press("down enter")
    assert "Coefficients" in old.read_text(encoding="utf-8") and data.read_text().startswith("x,y")


def test_a_full_disk_gives_a_message_and_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "old.txt").write_text("keep")
    monkeypatch.setattr(os, "fsync", full)
    player = Player().press("e enter").enter("old.txt").press("down enter")
    assert "No space left" in player.screen
    assert [path.read_text() for path in tmp_path.iterdir()] == ["keep"]
    assert "No such file" in player.press("e enter").enter("nowhere/fit.txt").screen


def test_the_clipboard_gets_what_a_file_would():
    assert Player().press("e down tab").state.effect.text == export("markdown", from_sample())


@needs_r
def test_poly_is_built_as_in_r_when_another_column_has_gaps(tmp_path):
    (tmp_path / "in.csv").write_text("a,b,y\n1,2,3\n2,,1\n4,1,4\n5,5,9\n7,3,2\n8,8,6\n9,4,4\n")
    (tmp_path / "fit.R").write_text('cat(format(coef(lm(y ~ poly(a, 2) + b, read.csv("in.csv"))), digits = 15))')
    ours = [term.estimate for term in fit("in.csv", "y ~ poly(a, 2) + b").coefficients.values()]
    assert ours == pytest.approx(list(map(float, run_r("fit.R").split())))


def test_coefficients_whose_names_clash_are_all_there():
    columns = clashing_columns()
    design = np.column_stack([np.ones(12), [0, 1] * 6, columns["siteB"]])
    ours = [term.estimate for term in fit(columns, "y ~ site + siteB").coefficients.values()]
    assert ours == pytest.approx(np.linalg.lstsq(design, columns["y"])[0])


def test_the_python_script_holds_only_the_rows_that_it_needs():
    data = export("python", curve_with_gaps()).split('"""')[-2]
    assert [int(line.split(",")[0]) for line in data.split()[1:]] == [1, 2, 4, 5, *range(7, 15)]


@needs_r
def test_the_r_script_prints_the_robust_errors(tmp_path):
    state = from_sample("duncan", "prestige ~ income + type")
    state = state.with_request(ModelOptions(robust=True).applied_to(state.request))
    (tmp_path / "fit.R").write_text(export("r", state))
    printed = run_r("fit.R").split("Std. Error")[-1]
    assert list(map(float, re.findall(r"\d+\.\d+", printed)))[1::2] == pytest.approx(
        wanted_by(state, "std_error"), 1e-8
    )


@pytest.mark.parametrize("char", ["\ufffe", "\uffff", "\x01", "\u202e"])
def test_the_svg_is_well_formed_whatever_the_names(char):
    state = from_columns("y ~ .", **{f"left{char}right": [1, 2, 4], "y": [2, 1, 5]})
    assert "left" in "".join(ElementTree.fromstring(export("svg", state)).itertext())


def test_the_fragility_section_does_not_depend_on_the_cache(result_cache, tmp_path):
    state = Player(from_sample("duncan")).press("K escape").state
    result_cache.clear()
    perform(Export("text", "fit.txt"), state, TerminalStyle())
    assert "Fragility:" in (tmp_path / "fit.txt").read_text(encoding="utf-8")


def test_saving_an_exploration_records_the_file_as_it_now_is(tmp_path):
    state = from_sample()
    saved = perform(Export("exploration", "mine.json"), state, TerminalStyle())(state).saved_file
    assert saved == (str(tmp_path / "mine.json"), stamp_of("mine.json"))
