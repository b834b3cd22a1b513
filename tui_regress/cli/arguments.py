"""The flags, and how errors reach the user."""

import os
import sys
from typing import Any

import click

from tui_regress.base.errors import InputError
from tui_regress.base.terminal_style import has_screen, terminal_style
from tui_regress.base.text import printable
from tui_regress.cli.memory import suit_memory_to_report
from tui_regress.cli.output import print_error_line
from tui_regress.formula.errors import FormulaError
from tui_regress.report.kinds import REPORTS
from tui_regress.report.shell_quoting import can_be_quoted, command_text

_BAD_INPUT = 1
_BAD_FLAG = 2
_INTERRUPTED = 130

_EXAMPLES = """\b
  tui-regress                                 the classroom's 20 points
  tui-regress --lesson                        a guided class
  tui-regress data.csv                        picks x and y, and says which
  tui-regress data.csv "mpg ~ wt + log(hp)"   or: -y mpg -x wt -x hp
  tui-regress data.csv "y ~ x | firm + year" --where "year > 2000" --cluster firm
  tui-regress data.csv "y ~ x" "y ~ x + z" --report latex
  cut -f2,5 log.tsv | tui-regress             keys still come from the terminal
  tui-regress data.csv "y ~ x" --exclude 6,16 --report json
"""


@click.command("tui-regress", epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("words", nargs=-1, metavar="[FILE] [FORMULA]...", type=click.Path(readable=False, allow_dash=True))
@click.option("-y", metavar="COLUMN", help="The response.")
@click.option("-x", "xs", metavar="COLUMN", multiple=True, help="A predictor; repeat it for more.")
@click.option("--exclude", metavar="ROWS", multiple=True, help="Rows to leave out, such as 6,16,20-25.")
@click.option("--where", metavar="CONDITION", help='Fit only these rows, such as "status == 200 & rps < 900".')
@click.option("--weights", metavar="EXPRESSION", help="A column, or an expression such as 1/size.")
@click.option("--errors", metavar="KIND", help="Standard errors: classical, hc1, hc3 or newey-west.")
@click.option("--robust", is_flag=True, help="The same as --errors hc3.")
@click.option("--cluster", metavar="COLUMN", multiple=True, help="Cluster the errors by it; repeat it for two-way.")
@click.option("--lags", type=int, metavar="N", help="For Newey-West errors. The default grows with the number of rows.")
@click.option("--report", type=click.Choice(REPORTS), help="Print and exit.")
@click.option("--figure", metavar="FILE", help="Write a figure, as .png, .svg or .pdf, and exit.")
@click.option("--picture", metavar="NAME", help="For --figure: fit (the default), bands, map, check, 3d and others.")
@click.option(
    "--fragility",
    metavar="[TERM]",
    is_flag=False,
    flag_value="",
    multiple=True,
    help="In the report: how few rows change this coefficient's sign or significance. With no term, every slope.",
)
@click.option("--means", metavar="COLUMN", help="In the report: a category's adjusted means, and their differences.")
@click.option("--predict", metavar="FILE", help="Print these new rows as CSV, with predictions and intervals.")
@click.option("--shared-rows", is_flag=True, help="Fit several formulas on the rows that all of them can use.")
@click.option("--sample", metavar="NAME", help="cars, duncan, penguins, anscombe1 to anscombe4, plane or classroom.")
@click.option("--simulate", metavar="SETTINGS", help='Such as "n=100 beta=3,1.5,-2 mean=10,5 sd=2,1 sigma=2 seed=123".')
@click.option("--new", metavar="NAME,NAME...", help="Start an empty table, to type or paste rows into.")
@click.option("--seed", type=int, help="Other points for the classroom, the plane or a simulation.")
@click.option("--lesson", is_flag=True, help="Start the lesson, or go on with it.")
@click.option("--lesson-template", is_flag=True, help="Print a lesson to edit. tui-regress FILE.toml runs one.")
@click.option("--resume", is_flag=True, help="Bring back the last exploration, or the last of FILE.")
@click.option("--ascii", "ascii_only", is_flag=True, help="Write nothing but ASCII.")
@click.option("--theme", type=click.Choice(["dark", "light"]), help="By default, it suits the terminal's background.")
# The reading flags. Each goes to the field of `ReadOptions` that has its name.
@click.option("--encoding", metavar="NAME", help="Of the file, if it is not UTF-8: windows-1252, shift_jis and so on.")
@click.option("--sheet", metavar="NAME", help="Of a workbook.")
@click.option("--separator", metavar="MARK", help="One character, tab or space.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark.")
@click.option("--header", type=int, metavar="LINE", help="The line that holds the names; 0 for none.")
@click.option("--dates", type=click.Choice(["dmy", "mdy", "ymd"]), help="Day, month or a two-digit year first.")
@click.option("--missing", metavar="TEXT", multiple=True, help="A cell that means missing; repeat it for more.")
@click.option("--skip", metavar="LINES", multiple=True, help="Lines of the file to leave out.")
@click.option("--keep", metavar="LINES", multiple=True, help="Lines that are data, though they look like a total.")
@click.option("--text", metavar="COLUMN", multiple=True, help="Read this column as categories.")
@click.option("--literal", metavar="TEXT", multiple=True, help="A cell that is real, not a missing code: -999, NA.")
@click.option("--zero", metavar="TEXT", multiple=True, help="A cell that means zero, such as a dash.")
@click.option("--fill", metavar="COLUMN", multiple=True, help="Give its empty cells the value above them.")
@click.option("--century", type=int, metavar="YEAR", help="Two-digit years fall in the hundred years from this one.")
@click.option("--times", metavar="READING", help="Of times without a date: clock, running, hours or minutes.")
@click.option("--last", type=int, metavar="LINE", help="The last line to read.")
@click.option("--member", metavar="NAME", help="The file to read from a zip archive.")
@click.option("--ignore", metavar="WHAT", multiple=True, help="Such as broken-lines or types; a refusal says which.")
@click.version_option(package_name="tui-regress", prog_name="tui-regress")
def command(**given: Any) -> int:
    """See and handle a linear regression, by keyboard. In the app, ? lists the keys.

    FILE is a table or a saved exploration; - is standard input. Tables are CSV or other text, xlsx, xls, ods, JSON,
    Parquet, Feather, Stata, SPSS or SAS, also in gzip, bzip2, xz or zip.
    FORMULA is as in R. Several are set side by side.
    """
    if given["report"] or not has_screen():
        suit_memory_to_report(given["words"])
    from tui_regress.cli.flags import flags_from
    from tui_regress.cli.launch import launch

    return launch(flags_from(given))


def run() -> None:
    try:
        status = command.main(standalone_mode=False)
    except click.ClickException as error:
        one_line = " ".join(error.format_message().split())
        status = _fail(f"{one_line} See --help.", _BAD_FLAG)
    except FormulaError as error:
        status = _fail(_with_formula_to_paste(error), _BAD_INPUT)
    except InputError as error:
        status = _fail(str(error), _BAD_INPUT)
    except MemoryError:
        status = _fail("there is not enough memory for this data", _BAD_INPUT)
    except click.Abort:
        os._exit(_INTERRUPTED)  # an orderly exit would wait for a fit that is still running
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python fails again, flushing on its way out
        status = _fail(f"could not write the output: {error.strerror}", _BAD_INPUT)
    sys.exit(status)


def _with_formula_to_paste(error: FormulaError) -> str:
    """Ends the message with any suggested formula, whole and quoted: a shell would take its bar for a pipe."""
    message = str(error)
    formula = error.suggested_formula
    if formula is None or not can_be_quoted(formula):
        return message
    if message.endswith(formula):
        return message.removesuffix(formula) + command_text([formula])
    return f"{message}, which gives {command_text([formula])}"


def _fail(message: str, status: int) -> int:
    style = terminal_style(ascii_only="--ascii" in sys.argv)  # the flags may be what could not be parsed
    print_error_line(f"tui-regress: {printable(message)}", style)
    return status
