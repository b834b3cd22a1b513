"""Numbers, dates, missing values and faults."""

import math
from datetime import datetime, timedelta

import pytest


def column(*values, separator="\t"):
    return f"n{separator}v\n" + "".join(f"{n}{separator}{value}\n" for n, value in enumerate(values))


@pytest.mark.parametrize(
    ("written", "want"),
    [
        (["1,234.5", "12,34,567", "-.5", "+2e3"], [1234.5, 1234567, -0.5, 2000]),
        (["1.234,5", "2.000", "0,25"], [1234.5, 2000, 0.25]),
        (["1\u202f234,5", "1'000"], [1234.5, 1000]),
        (["$1,200", "-$3", "($4)", "$-5"], [1200, -3, -4, -5]),
        (["3,50 €", "12 €"], [3.5, 12]),
        (["12%", "0.5 %"], [12, 0.5]),
        (["−2", "3-", "１２"], [-2, -3, 12]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["Inf", "-1e999", "1"], [math.inf, -math.inf, 1]),
        (["NA", "n/a", ".", "", "#DIV/0!", "NaN", "None", "7"], [None] * 7 + [7]),
        (["None", "NA", "Mild", "-"], ["None", None, "Mild", "-"]),
        (["true", "False", ""], ["TRUE", "FALSE", None]),
        (["e\u0301", "é"], ["é", "é"]),
        (["St\xa0Ives", "St Ives"], ["St Ives", "St Ives"]),
    ],
)
def test_spellings(read, cells, written, want):
    assert cells(read(column(*written)))["v"] == want


@pytest.mark.parametrize(
    ("written", "hours"),
    [
        *((day, 0) for day in ("2031-03-25", "2031/3/25", "25.03.2031", "3/25/2031", "25/03/31")),
        *((day, 0) for day in ("25 Mar 2031", "March 25, 2031", "25-MAR-31")),
        ("2031-03-25 06:00", 6),
        ("2031-03-25T06:00:00.0Z", 6),
        ("2031-03-25T08:00:00+02:00", 6),
        ("3/25/2031 6:00 PM", 18),
    ],
)
def test_dates_are_days_since_1970(read, written, hours):
    dates = read(column(written, "NA")).column("v")
    assert dates.kind == "date" and dates.fault is None
    assert dates.values[0] == (datetime(2031, 3, 25, hours) - datetime(1970, 1, 1)) / timedelta(days=1)


@pytest.mark.parametrize(
    ("written", "flag", "readings"),
    [
        (["1.250", "800"], "--decimal", [[1.25, 800], [1250, 800]]),
        (["1,250", "2,500"], "--decimal", [[1250, 2500], [1.25, 2.5]]),
        (["02/01/1970", "03/01/1970"], "--dates", [[1, 2], [31, 59]]),
    ],
)
def test_an_ambiguous_column_offers_each_reading(read, cells, refusal, written, flag, readings):
    text = column(*written, separator=";")
    error = refusal(text)
    assert "line 2" in str(error) and flag in str(error)
    assert [cells(read(text, **remedy.options))["v"] for remedy in error.remedies] == readings


def test_other_columns_settle_the_decimal_mark(read, cells):
    assert cells(read("a;b\n1,5;1.250\n2,5;800\n"))["b"] == [1250, 800]


def test_one_typo_does_not_settle_the_decimal_mark(refusal):
    assert "--decimal" in str(refusal(column("1,250", "2,500", "3,750", "4,75")))


@pytest.mark.parametrize("typo", ["2..5", "about 3", "2,5", "<1"])
@pytest.mark.parametrize("row", [0, 2, 4])
def test_a_typo_is_a_fault_of_its_column_alone(read, cells, typo, row):
    written = [typo if n == row else "1.5" for n in range(5)]
    table = read(column(*written))
    faulty = table.column("v")
    assert table.column("n").fault is None
    assert faulty.kind == "number" and f"line {row + 2}: '{typo}'" in str(faulty.fault)
    as_missing, _, as_text = (read(column(*written), **remedy.options) for remedy in faulty.fault.remedies)
    assert cells(as_missing)["v"] == [None if n == row else 1.5 for n in range(5)]
    assert "1 cell read as missing" in as_missing.notes[0]
    assert cells(as_text)["v"] == written


@pytest.mark.parametrize("written", [["$1", "€2", "$3"], ["2031-01-05", "2031-02-30", "2031-03-05"]])
def test_a_cell_unlike_its_column_is_a_fault(refusal, written):
    assert "line 3" in str(refusal(column(*written)))


def test_a_missing_code_matches_however_it_is_written(read, cells):
    assert cells(read(column("-999.00", "1", "-999"), missing=("-999",)))["v"] == [None, 1, None]


@pytest.mark.parametrize("name", ["^a$", "*"])
def test_a_name_is_never_a_pattern(read, cells, name):
    assert cells(read(f"{name},x\nu,1\nNA,2\n"))[name] == ["u", None]
