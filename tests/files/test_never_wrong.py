"""Cells that would give a wrong number if they were taken at face value: each is read right, or refused."""

from datetime import date
from itertools import accumulate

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


@pytest.mark.parametrize(
    ("code", "others"),
    [
        (-1e30, MEASURES),
        (-6999, MEASURES),
        (-666666666, MEASURES),
        (-1, [measure / 7 for measure in MEASURES]),
        (-1, list(range(18, 91, 3))),
        (99, list(range(18, 66, 2))),
    ],
)
def test_repeated_codes_of_loggers_censuses_and_surveys(read, cells, refusal, code, others):
    text = column(code, *others, code)
    assert cells(read(text, **refusal(text).remedies[0].options))["v"] == [None, *others, None]


def test_a_dash_among_counts_that_come_near_zero(refusal):
    assert "zero" in str(refusal(column(4, "-", 90, 37)))


def test_na_among_regions_that_lack_north_america(read, cells, refusal):
    assert "may be a category" in str(refusal(column("Europe", "NA", "Asia-Pacific")))
    assert cells(read(column("Europe", "NA", "North America")))["v"] == ["Europe", None, "North America"]


def test_births_in_the_future_are_the_users_choice(read, cells, refusal):
    rows = "25/03/38,1\n25/03/39,2\n"
    assert "century" in str(refusal("dob,y\n" + rows))
    assert cells(read("due,y\n" + rows))["due"] == [days(2038, 3, 25), days(2039, 3, 25)]


@pytest.mark.parametrize("dates", [[(3, 1), (3, 2), (3, 3), (3, 14)], [(1, 20), (2, 5), (2, 21), (3, 2)]])
def test_a_short_year_that_may_come_first(read, cells, refusal, dates):
    text = column(*(f"21/{month:02}/{day:02}" for month, day in dates))
    year_first = refusal(text).remedies[0].options
    assert cells(read(text, **year_first))["v"] == [days(2021, month, day) for month, day in dates]


def test_year_ends_have_the_year_last(read, cells):
    assert cells(read(column(*(f"31/12/0{year}" for year in range(5)))))["v"][1] == days(2001, 12, 31)


def test_year_first_leaves_long_years_alone(read, cells):
    assert cells(read(column("03/25/2021", "04/01/2021"), dates="ymd"))["v"] == [days(2021, 3, 25), days(2021, 4, 1)]


def test_a_twelve_hour_clock_is_the_users_choice(read, refusal):
    text = column("11:00", "12:30", "1:00", "2:30")
    readings = [hours(read(text, **remedy.options)) for remedy in refusal(text).remedies]
    assert readings == [[11, 12.5, 13, 14.5], [11, 12.5, 1, 2.5]]


@pytest.mark.parametrize("length", [4, 3000])
def test_series_with_only_an_empty_line_between_them(read, cells, refusal, length):
    blocks = ["".join(f"{t} {t * slope}\n" for t in range(length)) for slope in (2, 3)]
    text = "t v\n" + "\n".join(blocks)
    error = refusal(text)
    assert cells(read(text, **error.remedies[0].options))["v"] == [2 * t for t in range(length)]
    assert len(read(text, **error.unchecked.given())) == 2 * length


def test_an_empty_line_within_a_series_or_between_labelled_ones(read):
    assert len(read("t,v\n1,5\n2,7\n3,6\n\n4,9\n5,8\n6,12\n")) == 6
    assert len(read("t,v,run\n1,5,a\n2,7,a\n3,6,a\n\n1,9,b\n2,8,b\n3,12,b\n")) == 6


@pytest.mark.parametrize("summary", ["Mean,4,30\nSEM,1.3,7.1\n", "\n,4,30\n,2.9,15.8\n"])
def test_a_summary_with_unknown_labels_or_none(read, cells, refusal, summary):
    text = "k,x,y\na,1,10\nb,2,20\nc,3,40\nd,6,30\ne,8,50\n" + summary
    assert [len(read(text, **remedy.options)) for remedy in refusal(text).remedies] == [5, 7]


def test_a_name_for_labels_does_not_slide_onto_measurements(refusal):
    assert "names 3 columns" in str(refusal("site,x,y\nnorth,1.5,3,0\nsouth,2.5,4,1\neast,4.5,9,0\n"))


def test_a_name_that_stands_over_the_labels_does_not_slide(refusal):
    text = " port  in lost|out\n   lo: 120000 3 90\n  wan: 45 12 7000\n  lan: 88 0 15\n"
    assert "names 3 columns" in str(refusal(text))


@pytest.mark.parametrize("groups", [[5, None, 10, None, 0, None], ["b", None, None, "a", None, "c"]])
def test_a_value_written_once_for_its_group_is_the_users_choice(read, cells, refusal, groups):
    text = "g,y\n" + "".join(
        f"{'' if group is None else group},{y}\n" for group, y in zip(groups, MEASURES[:6], strict=True)
    )
    filled, as_missing = (cells(read(text, **remedy.options))["g"] for remedy in refusal(text).remedies)
    assert as_missing == groups
    assert filled == list(accumulate(groups, lambda above, group: above if group is None else group))


def test_quarterly_figures_beside_months_are_missing_in_between(read, cells):
    text = "d,q,m\n" + "".join(f"2031-0{k + 1},{'' if k % 3 else k},{k * k}\n" for k in range(7))
    assert cells(read(text))["q"] == [0, None, None, 3, None, None, 6]
