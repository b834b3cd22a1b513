"""Each name stays over its own column, and an index is marked as one."""

import pytest


@pytest.mark.parametrize(
    ("text", "want"),
    [
        (
            " used spare   in          when\n 9005  3100    5 2031 10:00:00\n 9007  3100   17 2031 12:00:00\n",
            {"used": [9005, 9007], "spare": [3100, 3100], "in": [5, 17], "V4": [2031, 2031], "when": [10 / 24, 0.5]},
        ),
        (
            "Disk   Used Kept under\nsda      12 /a\nsdb     340 /b\n",
            {"Disk": ["sda", "sdb"], "Used": [12, 340], "Kept under": ["/a", "/b"]},
        ),
        (
            "      mean temp  rain\nJan   12.123456     5\nFeb   13.123456     7\n",
            {"rownames": ["Jan", "Feb"], "mean temp": [12.123456, 13.123456], "rain": [5, 7]},
        ),
        (
            "         x  y z\nSt Ives  1 10 5\nAyr      2    6\nBude     3 30 8\nCork     4 45 9\nLooe     7 47 2\n",
            {
                "rownames": ["St Ives", "Ayr", "Bude", "Cork", "Looe"],
                "x": [1, 2, 3, 4, 7],
                "y": [10, None, 30, 45, 47],
                "z": [5, 6, 8, 9, 2],
            },
        ),
        (
            "ID KB JOB\n1 6 sh\n2 9 nap 5\n3 4 ed a b\n",
            {"ID": [1, 2, 3], "KB": [6, 9, 4], "JOB": ["sh", "nap 5", "ed a b"]},
        ),
        ("# day level\n2031 3 1.5\n2032 4 2.5\n", {"V1": [2031, 2032], "V2": [3, 4], "V3": [1.5, 2.5]}),
        ("# all are in ppm\n1 2 3 4\n5 6 7 8\n", {"V1": [1, 5], "V2": [2, 6], "V3": [3, 7], "V4": [4, 8]}),
        ("# Daily\n#\n# t,  v\n#\n1,2\n3,5\n", {"t": [1, 3], "v": [2, 5]}),
        ("% Made in 2031, at 3 sites\n% t v\n 1 2\n 3 5\n", {"t": [1, 3], "v": [2, 5]}),
        ("#T V W\n#s m m\n1 2 3\n4 5 6\n", {"T": [1, 4], "V": [2, 5], "W": [3, 6]}),
        (",a,a,b\n,lo,hi,lo\n0,2,3,4\n", {"rownames": [0], "a lo": [2], "a hi": [3], "b lo": [4]}),
        ("t,\n1,\n3,\n", {"t": [1, 3]}),
        ("% fat,age\n1,2\n3,5\n", {"% fat": [1, 3], "age": [2, 5]}),
        ("┌───┬───┐\n│ t │ v │\n├───┼───┤\n│ 1 │ 2 │\n│ 3 │ 5 │\n└───┴───┘\n", {"t": [1, 3], "v": [2, 5]}),
        ('Q1,Q2\nHow old?,How far?\n"{id:1}","{id:2}"\n1,2\n3,5\n', {"Q1": [1, 3], "Q2": [2, 5]}),
        (
            "plot,wet,,dry,\n,n,crop,n,crop\na,1,2,3,4\n",
            {"plot": ["a"], "wet n": [1], "wet crop": [2], "dry n": [3], "dry crop": [4]},
        ),
        (
            'k,x,y\na,1,2\n"1 Hill, 2, 3\nAyr, 4, 5",6,7\n',
            {"k": ["a", "1 Hill, 2, 3\nAyr, 4, 5"], "x": [1, 6], "y": [2, 7]},
        ),
    ],
)
def test_layouts(read, cells, text, want):
    assert cells(read(text)) == want


@pytest.mark.parametrize("count", [9, 3000])
def test_a_label_that_starts_with_a_hash_is_no_comment(read, cells, count):
    text = "k,x\n" + "a,1\n" * count + '"#b",2\n#1 seed,4\n#c,3\n' + "d,9\n" * count
    assert cells(read(text))["k"][count : count + 3] == ["#b", "#1 seed", "d"]


@pytest.mark.parametrize("text", ["Disk Used Kept under\nsda 1 /a\nsdb 30 /b\n", "year temp\n2030 5.5 1\n2031 6.5 2\n"])
def test_a_header_that_fits_no_row_is_blamed(read, refusal, text):
    error = refusal(text)
    assert "every row" in str(error)
    assert [column.name for column in read(text, **error.remedies[-1].options).columns] == ["V1", "V2", "V3"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (",x,y\n0,1,2\n3,5,7\n", 1),
        (",,x\na,1,2\na,2,7\n", 2),
        ('"x" "y"\n"1" 1 2\n"4" 5 7\n', 1),
        ("x,y\n1,1.5,2\n4,5.5,7\n", 1),
        ("Unnamed: 0,x\n0,1\n3,5\n", 1),
        ("rownames,x\n1,1\n3,5\n", 1),
        ("index,x\n0,1\n3,5\n", 1),
        ("index,x\n100.5,1\n103.5,5\n", 0),
        ("x,,y\n0,1,2\n3,5,7\n", 0),
        ("0,1.5\n3,5.5\n", 0),
    ],
)
def test_row_names_and_a_saved_index_are_marked(read, text, count):
    marks = [column.is_index for column in read(text).columns]
    assert marks == [position < count for position in range(len(marks))]


def test_the_note_names_the_first_line_of_data(read):
    assert any("no header: line 3 " in note for note in read("# Call 555 0100\n#\n1 2 3\n4 5 6\n").notes)


def rows(count, start):
    return "".join(f"{start + k},{k % 7}.5,{k % 5}\n" for k in range(count))


@pytest.mark.parametrize("count", [4, 3000])
@pytest.mark.parametrize(
    "between",
    [
        "\nYearly\nt,x,y\n",
        "\nYearly,,\nt,x,y\n",
        "Yearly\nt,x,y\n",
        "\nt,x,y\n",
        "\nu,v,w\n",
        "t,v,w\n",
        "u,v,w\n",
        "# B\nt,x,y\n",
    ],
)
def test_two_tables_are_never_pooled(read, cells, refusal, count, between):
    text = "t,x,y\n" + rows(count, 100) + between + rows(count, 5000) + between + rows(count, 9000)
    text = text.replace("u,v,w", "a,b,c", 1).replace("t,v,w", "t,b,c", 1)
    error = refusal(text)
    assert "second table" in str(error)
    first, second = (next(iter(cells(read(text, **remedy.options)).values())) for remedy in error.remedies)
    assert first == list(range(100, 100 + count)) and second == list(range(5000, 5000 + count))


def test_a_titled_block_without_names_is_a_second_table(read, refusal):
    text = "t,x,y\n" + rows(4, 100) + "\nYearly\n" + rows(4, 200)
    assert [len(read(text, **remedy.options)) for remedy in refusal(text).remedies] == [4]


@pytest.mark.parametrize("text", ["Site A\nt,v\n1,2\n2,5\nSite B\n7,8\n", "# t v\n1 2\n2 5\n\n# a b\n7 8\n"])
def test_a_heading_like_the_first_starts_a_second_table(read, cells, refusal, text):
    assert cells(read(text, **refusal(text).remedies[0].options)) == {"t": [1, 2], "v": [2, 5]}


def test_a_short_table_above_a_long_one_is_no_title(read, refusal):
    text = "a,b\n1,2\n3,4\n5,7\n\nt,x,y\n" + rows(9, 100)
    assert [len(read(text, **remedy.options)) for remedy in refusal(text).remedies] == [3, 9]


@pytest.mark.parametrize("count", [4, 3000])
@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_heading_on_every_page_is_skipped(read, count, gap):
    pages = [f"Log, page {page}\nt,x,y\n,kg,m\n" + rows(count, page * 10_000) for page in (1, 2, 3)]
    table = read(gap.join(pages))
    assert len(table) == 3 * count and not any(column.fault for column in table.columns)


def test_parts_of_one_table_can_be_joined(read):
    assert len(read("t,x,y\n" + rows(4, 100) + "\nt,x,y\n" + rows(4, 200), ignore=("breaks",))) == 8
