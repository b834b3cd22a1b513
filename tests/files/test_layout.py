"""Separators, headers, and the lines around a table."""

import pytest

HEADER = "town,x,y\n"
ROWS = "Ayr,1.5,20\nBude,2.25,31\nCork,4,47\nDeal,5.5,52\n"
CLEAN = HEADER + ROWS
WANT = {"town": ["Ayr", "Bude", "Cork", "Deal"], "x": [1.5, 2.25, 4, 5.5], "y": [20, 31, 47, 52]}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN,
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " ", "    ", ", ", " , ", " \t")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", ",\n", "\n,,\n", "\n  \n")),
        *(CLEAN.replace(",", separator).replace(".", ",") for separator in ";\t "),
        HEADER + ROWS.replace("\n", ",\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        '"' + CLEAN.replace(",", '", "').replace("\n", '"\n"')[:-1],
        "# " + CLEAN,
    ],
)
def test_forms_of_a_clean_file_need_no_note(read, cells, text):
    table = read(text)
    assert cells(table) == WANT
    assert table.notes == ()


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Harbour dues\n\n" + CLEAN, "line 1 skipped (title)"),
        ("Harbour dues, 2031,\n,,\n" + CLEAN, "line 1 skipped (title)"),
        ("Rows,4,\nSaved,2031-05-06,\n" + CLEAN, "lines 1-2 skipped (title)"),
        (",Measured,\n" + CLEAN, "line 1 skipped (title)"),
        ("# a, b, c\n" * 700 + CLEAN, "lines 1-700 skipped (comment)"),
        (CLEAN.replace("Cork", "#Looe,9,9\nCork"), "line 4 skipped (comment)"),
        (CLEAN.replace("Cork", HEADER + "Cork"), "line 4 skipped (repeated header)"),
        (HEADER + ",km,(tonnes)\n" + ROWS, "line 2 skipped (units)"),
        (HEADER + "----,---,---\n" + ROWS, "line 2 skipped (drawn line)"),
        (CLEAN + "(4 rows)\n", "line 6 skipped (footer)"),
        (CLEAN + "Source: the port,2031,p. 4\n", "line 6 skipped (footer)"),
        (CLEAN + "\nChecked twice,,\nCount,4,\n", "lines 7-8 skipped (footer)"),
    ],
)
def test_lines_that_are_not_data_are_skipped_and_noted(read, cells, text, note):
    table = read(text)
    assert cells(table) == WANT
    assert [found.partition(":")[0] for found in table.notes] == [note]


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("1,2\n3,5\n", {"V1": [1, 3], "V2": [2, 5]}),
        ("1,5;2,5\n3,5;4\n", {"V1": [1.5, 3.5], "V2": [2.5, 4]}),
        ("# t v\n1 2\n3 5\n", {"t": [1, 3], "v": [2, 5]}),
        (",x\n0,2\n1,5\n", {"rownames": [0, 1], "x": [2, 5]}),
        ('"x" "y"\n"a" 1 2\n"b" 3 5\n', {"rownames": ["a", "b"], "x": [1, 3], "y": [2, 5]}),
        ("land,2030,2031\na,1,2\n", {"land": ["a"], "2030": [1], "2031": [2]}),
        ("x,x,x.1\n1,2,3\n", {"x": [1], "x.2": [2], "x.1": [3]}),
        ("x\n1,5\n2,5\n", {"x": [1.5, 2.5]}),
        ("id,x\n#7,1\n#8,2\n", {"id": ["#7", "#8"], "x": [1, 2]}),
        ("town     x\nSt Ives  1\nAyr      2\n", {"town": ["St Ives", "Ayr"], "x": [1, 2]}),
        ('part,x\n"a,\nb",1\n5" nail,2\n', {"part": ["a,\nb", '5" nail'], "x": [1, 2]}),
    ],
)
def test_names_and_labels(read, cells, text, want):
    assert cells(read(text)) == want


@pytest.mark.parametrize("line", ["Looe,9", "Looe, East,9,9", '"Looe,9,9', "Part two"])
def test_a_broken_line_is_named_and_can_be_skipped(read, cells, refusal, line):
    text = CLEAN.replace("Cork", line + "\nCork")
    error = refusal(text)
    assert str(error).startswith("line 4 ") and "--skip 4" in str(error)
    assert cells(read(text, **error.remedies[0].options)) == WANT


def test_two_stray_quotes_do_not_merge_rows(refusal):
    assert "line 3 " in str(refusal(CLEAN.replace("Bude", '"').replace("Cork", '"')))


def test_unquoted_thousands_are_not_taken_for_row_names(refusal):
    assert "3 cells" in str(refusal("x,y\n1,2,500\n2,3,100\n"))


def test_flags_override_the_rules(read, cells):
    assert cells(read(CLEAN.replace(",", ":"), separator=":")) == WANT
    assert cells(read("7,8,9\n" + CLEAN, header=2)) == WANT
    assert cells(read(CLEAN, header=0, skip=(1,)))["V3"] == WANT["y"]
    assert cells(read(CLEAN + "#5,6,7\nLooe,9\n", keep=(6, 7)))["y"] == [*WANT["y"], 7, None]


@pytest.mark.parametrize(
    "option",
    [
        {"separator": "ab"},
        {"decimal": ";"},
        {"dates": "ydm"},
        {"header": -1},
        {"header": 99},
        {"skip": (0,)},
        {"encoding": "no"},
        {"text": ("z",)},
    ],
)
def test_bad_options_name_their_flag(refusal, option):
    assert f"--{next(iter(option))}" in str(refusal(CLEAN, **option))


def test_the_reading_lists_every_choice(read):
    reading = dict(read("Dues\n\nday;y\n30/01/2031;1,5\n").reading)
    assert reading == {
        "encoding": "utf-8",
        "format": "delimited text",
        "separator": "semicolon",
        "header": "line 3",
        "date order": "day first",
        "decimal mark": "comma",
        "skipped (title)": "line 1",
        "skipped (empty)": "line 2",
    }


def test_an_empty_line_can_be_kept(read, cells):
    assert cells(read("x,y\n1,2\n\n3,4\n", keep=(3,)))["x"] == [1, None, 3]


def test_a_full_row_is_no_footer_whatever_its_label(read):
    assert len(read(CLEAN + "\nSource: a spring,6,60\n")) == 5


def test_a_bad_first_row_does_not_replace_the_header(refusal):
    assert "line 2: 'late' in column 'y'" in str(refusal("who,y\nAl,late\nBo,2\nCy,3\n"))


def test_words_below_a_gap_in_a_column_of_words_are_data(read, cells):
    table = read("group\nlow\nhigh\n\nlow\nhigh\nlow\n\nSource: a survey\n")
    assert cells(table) == {"group": ["low", "high", None, "low", "high", "low"]}
