"""Cells that would give a wrong number if they were taken at face value: each is read right, or refused."""

from datetime import date

import numpy as np
import pytest

MEASURES = [11.5, 14.25, 18, 22.5, 30, 41.75, 47, 52.5, 61]


def column(*values):
    return "n\tv\n" + "".join(f"{n * 3 % 11 + 0.5}\t{value}\n" for n, value in enumerate(values))


def days(year, month, day):
    return (date(year, month, day) - date(1970, 1, 1)).days


@pytest.mark.parametrize("code", ["-999", "-9999.0", "-99.99", "-999.25", "-32768"])
def test_a_sure_code_is_missing_unless_declared_real(read, cells, code):
    text = column(code, *MEASURES)
    table = read(text)
    assert cells(table)["v"] == [None, *MEASURES]
    assert f"--literal={code.removesuffix('.0')} " in table.notes[0]
    assert cells(read(text, literal=(code,)))["v"] == [float(code), *MEASURES]


def test_codes_of_two_sizes_are_both_found(read, cells):
    assert cells(read(column(-9999, -99.9, -99.9, *MEASURES)))["v"] == [None, None, None, *MEASURES]


@pytest.mark.parametrize(
    ("codes", "others"),
    [
        ([999], MEASURES),
        ([998, 999], MEASURES),
        ([99, 99], [1, 2, 3, 4, 5, 3]),
        ([-99, -99], [-20, -5, 3, 40, 71]),
        ([-9, -9], [1, 2, 3, 4, 5]),
        ([-1, -1], [152, 160, 171, 178, 190]),
        ([-1] * 6, [3, 20, 95, 180, 400]),
        ([9.96921e36], MEASURES),
    ],
)
def test_a_likely_code_is_the_users_choice(read, cells, refusal, codes, others):
    text = column(*codes, *others)
    error = refusal(text)
    assert str(error).startswith("line 2: ") and read(text).column("n").fault is None
    as_missing, as_real = (cells(read(text, **remedy.options))["v"] for remedy in error.remedies)
    assert as_missing == [None] * len(codes) + others and as_real == codes + others


@pytest.mark.parametrize(
    "values",
    [
        [62, 71, 99, 85, 99, 90, 78],
        [23, 35, 41, 58, 67, 99],
        [120, 450, 999, 730, 310, 999],
        [19, 29, 49, 99, 999, 999],
        [-1, 0, 1, 1, -1, 0, -1, 1],
        [-1, 1, -1, 1, 1, -1],
        [-1, 3, 7, 12, -1, 18, 22],
        [-1, -1, -1, 0, 0, 1, 2, 3, 5],
        [-999, -640, -120, 300, 870],
        [-9.99, -4.5, 3.2, 12.75, -9.99],
        [0, 0, 0, 99, 99, 99],
        [1, 2, 3, 4, 99],
    ],
)
def test_ordinary_nines_and_minus_ones_are_data(read, cells, values):
    table = read(column(*values))
    assert cells(table)["v"] == values and table.notes == ()


def test_random_data_raises_no_alarm(read):
    rng = np.random.default_rng(3)
    draws = [
        lambda n: rng.integers(0, 100, n),
        lambda n: rng.integers(-1, 12, n),
        lambda n: rng.normal(60, 20, n).round().clip(max=99),
        lambda n: rng.normal(4, 3, n).round(),
        lambda n: rng.lognormal(3, 0.8, n).round(),
    ]
    for n in rng.integers(12, 200, 40):
        rows = zip(*(draw(n) for draw in draws), strict=True)
        table = read("a,b,c,d,e\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
        assert table.notes == () and not any(column.fault for column in table.columns)


def test_an_agency_file_with_stacked_names_and_three_codes(read, cells):
    text = "# Gas at the summit, by month\n#\n"
    text += "#           decimal    monthly  #days   st.dev   unc. of\n"
    text += "#              date    average         of days  mon mean\n"
    for k in range(12):
        mean = -99.99 if k == 4 else 310 + k / 4
        count, spread, doubt = (-1, -9.99, -0.99) if k < 5 else (15 + k, k / 20, k / 50)
        text += f" 2031 {k + 1:3} {2031 + k / 12:9.4f} {mean:10.2f} {count:6} {spread:8.2f} {doubt:9.2f}\n"
    table = cells(read(text))
    assert list(table)[:5] == ["V1", "V2", "decimal date", "monthly average", "#days"]
    assert [values.count(None) for values in table.values()] == [0, 0, 0, 1, 5, 5, 5]


@pytest.mark.parametrize("years", [(52, 68, 79, 98), (45, 51, 66), (30, 35, 72, 90)])
def test_a_doubtful_century_is_the_users_choice(read, cells, refusal, years):
    text = column(*(f"25/03/{year}" for year in years))
    assert "century" in str(refusal(text))
    assert cells(read(text, century=1900))["v"] == [days(1900 + year, 3, 25) for year in years]


def test_years_around_2000_need_no_flag(read, cells):
    assert cells(read(column("25/03/98", "25/03/03")))["v"] == [days(1998, 3, 25), days(2003, 3, 25)]


def hours(table):
    return (table.column("v").values * 24).round(6).tolist()


def test_an_overnight_log_counts_on_past_midnight(read):
    text = column("22:00", "23:30", "00:30", "02:00")
    assert hours(read(text)) == [22, 23.5, 24.5, 26] and "midnight" in read(text).notes[1]
    assert hours(read(text, times="clock")) == [22, 23.5, 0.5, 2]


@pytest.mark.parametrize(
    ("times", "running"),
    [
        (["23:30", "00:30", "22:00", "01:00", "23:00"], [23.5, 24.5, 22, 25, 23]),
        (["08:00", "16:00", "00:00", "08:00", "16:00", "00:00"], [8, 16, 24, 32, 40, 48]),
    ],
)
def test_other_times_that_cross_midnight_are_the_users_choice(read, refusal, times, running):
    assert "next day" in str(refusal(column(*times)))
    assert hours(read(column(*times), times="running")) == running


def test_times_of_day_beside_dates_or_within_a_day_stay_so(read, cells):
    dated = "d,v\n" + "".join(f"2031-03-0{day},{hour}:00\n" for day in (1, 2) for hour in (0, 6, 12, 18))
    assert cells(read(dated))["v"] == [0, 0.25, 0.5, 0.75] * 2
    assert cells(read(column("15:00", "09:00", "12:00")))["v"] == [0.625, 0.375, 0.5]


def test_elapsed_times(read, refusal):
    assert hours(read(column("3:30:00", "24:30:00", "120:15:00"))) == [3.5, 24.5, 120.25]
    text = column("18:00", "30:00")
    assert [hours(read(text, **remedy.options)) for remedy in refusal(text).remedies] == [[18, 30], [0.3, 0.5]]


@pytest.mark.parametrize("zero", ["$-", " $ -   ", "$-??"])
def test_an_accounting_zero(read, cells, zero):
    assert cells(read(column("$1,200.50", zero, zero, zero, "$3.25")))["v"] == [1200.5, 0, 0, 0, 3.25]


def test_a_dash_in_accounts_is_the_users_choice(read, cells, refusal):
    text = column("1,200.50", "-", "(3.25)")
    assert [cells(read(text, **remedy.options))["v"][1] for remedy in refusal(text).remedies] == [0, None]
    assert cells(read(column("1,200.50", "-", "0")))["v"] == [1200.5, None, 0]
    assert cells(read(column("1.5", "-", "***", "2")))["v"] == [1.5, None, None, 2]
    assert "zero" in str(refusal(column("12", "-", "1", "7")))
    assert cells(read(column("5", "-", "1", "3")))["v"] == [5, None, 1, 3]
    assert "zero" in str(refusal(column("1.5", "-", "..", "2")))


@pytest.mark.parametrize("levels", [["EU", "NA", "AS"], ["ZA", "NA", "BW"], ["EMEA", "NA", "APAC"]])
def test_na_among_codes_is_the_users_choice(read, cells, refusal, levels):
    text = column(*levels)
    assert [cells(read(text, **remedy.options))["v"][1] for remedy in refusal(text).remedies] == ["NA", None]
    assert cells(read(text, text=("v",)))["v"] == levels


def test_na_is_missing_where_the_file_shows_it(read, cells):
    assert cells(read('"s","x"\n"TX",1\nNA,2\n"OH",4\n'))["s"] == ["TX", None, "OH"]
    assert cells(read("s,x\nTX,NA\nNA,2\nOH,4\n"))["s"] == ["TX", None, "OH"]
    assert cells(read(column(4, "NA", 6), text=("v",)))["v"] == ["4", None, "6"]


def test_nul_bytes_never_join_digits(read, cells, refusal):
    text = "k,x\na,1\nb,2\0\0\0" + "5\nc\0,3\nd,4\ne,9\n\0\0\0\0"
    error = refusal(text)
    assert str(error).startswith("line 3 holds NUL")
    assert cells(read(text, **error.remedies[0].options)) == {"k": ["a", "c", "d", "e"], "x": [1, 3, 4, 9]}


@pytest.mark.parametrize("repeats", [1, 40_000])
@pytest.mark.parametrize(("blank", "end"), [("", ""), ('""', ""), (" ", ""), (",", ",")])
def test_an_empty_line_in_a_series_keeps_its_place(read, cells, repeats, blank, end):
    text = f"y{end}\n" + f"1.5{end}\n2{end}\n{blank}\n4{end}\n" * repeats + "\n\n"
    assert cells(read(text))["y"] == [1.5, 2, None, 4] * repeats
    assert len(read(text, ignore=("blank-lines",))) == 3 * repeats


def test_a_double_spaced_series_has_no_gaps(read, cells):
    assert cells(read("y\n\n1\n\n2\n\n4\n\n8\n"))["y"] == [1, 2, 4, 8]
