"""Advice works when it is pasted, and when it is picked from the menu."""

import random
import re
import shlex

import pytest
from msgspec.structs import fields

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.files import limits
from tui_regress.files.options import ReadOptions
from tui_regress.files.read import read_table

FIELDS = {field.name: str(field.type) for field in fields(ReadOptions)}
FLAG = r"""--[a-z]+[= ](?:'[^']*'|"[^"]*"|[^\s'"])+"""
ADVICE = re.compile(rf"(?:; give|, or) ({FLAG}(?: {FLAG})*) to ")
SECOND_TABLE = 100_000  # its ids start here
JUNK = ["broken", "it's off", "-bad", "<5", "1..2", "a $HOME `b`", "the balance was away for repair " * 9, "x\ty"]


def pasted(options, flags):
    """The options that a command line gives when `flags` are added to it."""
    words = shlex.split(flags)
    while words:
        name, has_value, value = words.pop(0).removeprefix("--").partition("=")
        value = value if has_value else words.pop(0)
        if name in ("skip", "keep"):
            runs = [[int(end) for end in run.split("-")] for run in value.split(",")]
            value = (*getattr(options, name), *(line for run in runs for line in range(run[0], run[-1] + 1)))
        elif "tuple" in FIELDS[name]:
            value = (*getattr(options, name), value)
        elif "int" in FIELDS[name]:
            value = int(value)
        options = replace(options, **{name: value})
    return options


def x_of(row_id):
    return row_id % 17 + 0.5


def cells_of(row_id):
    return [str(row_id), str(x_of(row_id)), ["low", "high"][row_id % 2], str(row_id % 23 + 10)]


LINE_FAULTS = {
    "short": lambda rng, cells: cells[:3],
    "slid": lambda rng, cells: [cells[0], *cells[2:]],
    "long": lambda rng, cells: [*cells, "checked"],
    "quote": lambda rng, cells: [*cells[:2], '"' + cells[2], cells[3]],
    "nul": lambda rng, cells: [cells[0], "1\0\0" + cells[1], *cells[2:]],
    "junk": lambda rng, cells: [*cells[:3], rng.choice(JUNK)],
    "varied junk": lambda rng, cells: [*cells[:3], f"see note {cells[0]}"],
    "code": lambda rng, cells: [*cells[:3], rng.choice(["999", "998"])],
    "spelling": lambda rng, cells: [*cells[:2], rng.choice(["Low", "HIGH", "low."]), cells[3]],
    "encoding": lambda rng, cells: [*cells[:2], "é", cells[3]],
}


def faulty_file(rng):
    count = rng.choice([30, 30, 200, 700])
    rows = [cells_of(row_id) for row_id in range(1, count + 1)]
    free = rng.sample(range(2, count), count // 4)
    for fault in rng.sample(sorted(LINE_FAULTS), rng.randint(1, 2)):
        for _ in range(min(rng.choice([1, 2, 3, 20]), len(free) // 2)):
            index = free.pop()
            rows[index] = LINE_FAULTS[fault](rng, rows[index])
    header = ["id", "x", "group", "y"]
    lines = [header, *rows]
    for table in range(rng.choice([0, 0, 1, 2])):
        first_id = SECOND_TABLE * (table + 1)
        lines += [[], [f"Site {'BC'[table]}"], header, *map(cells_of, range(first_id, first_id + 12))]
    separator = rng.choice(",;")
    return "".join(separator.join(cells) + "\n" for cells in lines).encode("cp1252")


def kind_of(error):
    """The cause without its line numbers and cells. All broken lines are of one kind."""
    cause = str(error).partition("; give")[0]
    if re.search(r"cells?, but the|unclosed quote|NUL", cause):
        return "broken line"
    return re.sub(r"^line \d+:? (?:.* in column)?| \(.*?\)|slip for .*", "", cause)


def follow_all_advice(data, options, settled):
    try:
        table = read_table(data, options)
        for column in table.columns:
            if column.fault:
                raise column.fault
    except InputError as error:
        kind = kind_of(error)
        assert kind not in settled, (str(error), options)
        assert 0 < len(error.excerpt) <= 6 and "\n" not in str(error)
        from_menu = [replace(options, **remedy.options) for remedy in error.remedies]
        from_message = [pasted(options, flags) for flags in ADVICE.findall(str(error))]
        assert from_message and all(each in from_menu for each in from_message), str(error)
        for further in from_menu[: 1 if "encoding" in kind else None]:
            follow_all_advice(data, further, settled | {kind})
        return
    ids = table.column("id").values
    assert len(set(ids // SECOND_TABLE)) == 1, "two tables are pooled"
    assert table.column("x").values.tolist() == [x_of(row_id) for row_id in ids]
    assert len(ids) >= 12


@pytest.mark.parametrize("seed", range(80))
def test_all_advice_leads_to_a_right_table(seed, monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 4000)
    follow_all_advice(faulty_file(random.Random(seed)), ReadOptions(), frozenset())


def test_one_flag_settles_every_doubtful_subtotal(read, refusal):
    text = "k,x,y\na,1,20\nb,2,35\nSubtotal,3,50\nc,4,41\nd,6,64\nSubtotal,10,90\ne,1,1\n"
    assert [len(read(text, **remedy.options)) for remedy in refusal(text).remedies] == [5, 7]


def test_quotes_around_two_full_rows_can_be_read_either_way(read, cells, refusal):
    text = 'k,x,y\na,1,2\n"b,3,4\nc",5,6\nd,7,9\n'
    assert [cells(read(text, **remedy.options))["x"] for remedy in refusal(text).remedies] == [[1, 5, 7], [1, 5, 7]]
    assert cells(read(text, keep=(3,)))["k"][1] == "b,3,4\nc"


def test_only_encodings_that_read_the_whole_file_are_offered(read, refusal):
    data = "k,x\né,1\n".encode("cp1252") + "Ť,2\n".encode("cp1250")
    encodings = [remedy.options["encoding"] for remedy in refusal(data).remedies]
    assert "windows-1250" in encodings and all(len(read(data, encoding=name)) == 2 for name in encodings)


def test_the_excerpt_has_the_raw_lines(refusal):
    assert refusal("x,y\n1,2\n3\n4,5\n 6 ,7,8\n9,1\n").excerpt == ((3, "3"), (5, " 6 ,7,8"))
    excerpt = refusal("x,y\n" + "1,2\n" * 20 + f"3,{'no' * 200}\n" * 9).excerpt
    assert excerpt == tuple((line, "3," + "no" * 99) for line in range(22, 28))
