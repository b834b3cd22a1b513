"""A damaged file of any format is refused in one line, or read into a table that can be fitted and reported."""

import bz2
import functools
import gzip
import io
import lzma
import random
import re
import zipfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from tests.files.test_typed import ods, ods_cell, with_member_changed, workbook, written, zipped
from tests.random_use.seeds import seeds
from tests.report.test_model_options import export
from tests.states import from_file
from tui_regress.base.errors import InputError
from tui_regress.files.read import read_table
from tui_regress.files.signatures import format_of
from tui_regress.storage.checksums import fingerprint

ROW_COUNT = 30
ODD_BYTES = [b"\0", b"\xff", b"\x7f", b"\x80", b"\x01", b"\0" * 4, b"\xff" * 4, b"\xff\xff\xff\x7f", b"\0" * 64]
ODD_WORDS = [
    b"",
    b"0",
    b"-1",
    b"99999999999",
    b"1e999",
    b"NaN",
    b"null",
    b"[]",
    b"{}",
    b'"',
    b"\n",
    b"A0",
    b"XFD9",
    b"\xe9",
]
# These have a checksum of their content, so damage can never give another table.
CHECKED = ("gzip", "bzip2", "xz", "zip")
JSON_DOCUMENTS = ("json", "json columns")


def frame():
    draw = np.random.default_rng(0)
    x, noise = draw.normal(size=(2, ROW_COUNT)).round(3)
    return pl.DataFrame(
        {
            "arm": pl.Series(draw.choice(["drug", "sham"], ROW_COUNT), dtype=pl.Enum(["sham", "drug"])),
            "day": [date(2020, 1, 1) + timedelta(days) for days in range(ROW_COUNT)],
            "x": x,
            "dose": [None, *draw.integers(1, 4, ROW_COUNT - 1).tolist()],
            "y": (x + noise).round(3),
        }
    )


def statistical(writer, **settings):
    writer(pd.DataFrame(frame().to_dict(as_series=False)), "whole", **settings)
    return Path("whole").read_bytes()


@functools.cache
def whole_files():
    table = frame()
    text = table.write_csv().encode()
    labels = {"dose": {1: "low", 2: "middle", 3: "high"}}
    return {
        "csv": text,
        "aligned": table.write_csv(separator=" ", null_value="NA").encode(),
        "json": table.write_json().encode(),
        "json lines": table.write_ndjson().encode(),
        "json columns": pd.DataFrame(table.drop("day").to_dict(as_series=False)).to_json().encode(),
        "gzip": gzip.compress(text, mtime=0),
        "bzip2": bz2.compress(text),
        "xz": lzma.compress(text),
        "zip": zipped(data=text),
        "xlsx": workbook([table.columns, *table.rows()], merges=["A2:A3"]),
        "ods": ods(["".join(map(ods_cell, row)) for row in table.select("x", "y").rows()]),
        "parquet": written(table.write_parquet),
        "plain parquet": written(table.write_parquet, compression="uncompressed"),
        "feather": written(table.write_ipc),
        "compressed feather": written(table.write_ipc, compression="lz4"),
        "arrow stream": written(table.write_ipc_stream),
        "stata": statistical(pyreadstat.write_dta, variable_value_labels=labels),
        "old stata": statistical(pyreadstat.write_dta, version=10),
        "spss": statistical(pyreadstat.write_sav, variable_value_labels=labels, row_compress=True),
        "compressed spss": statistical(pyreadstat.write_sav, compress=True),
        "spss portable": statistical(pyreadstat.write_por),
        "sas transport": statistical(pyreadstat.write_xport),
    }


def with_bytes_changed(data, chance):
    place = chance.randrange(len(data))
    new = chance.choice([*ODD_BYTES, bytes([data[place] ^ 1 << chance.randrange(8)]), chance.randbytes(1)])
    replaced_count = chance.choice([len(new)] * 6 + [0, 20])
    return data[:place] + new + data[place + replaced_count :]


def with_word_changed(data, chance):
    word = chance.choice(list(re.finditer(rb"[\w.-]+|\W", data)))
    return data[: word.start()] + chance.choice(ODD_WORDS) + data[word.end() :]


def damaged(name, chance):
    data = whole_files()[name]
    if name in ("xlsx", "ods") and chance.random() < 0.8:  # otherwise the archive's checksum stops it all
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        (member,) = chance.choices(members, [each.file_size for each in members])
        return with_member_changed(data, member.filename, lambda inside: with_word_changed(inside, chance))
    for _ in range(chance.choice([1, 1, 3])):
        data = chance.choice([with_bytes_changed, with_word_changed if data.isascii() else with_bytes_changed])(
            data, chance
        )
    return data


def fingerprint_or_none(data):
    """None if the file is refused."""
    Path("data").write_bytes(data)
    try:
        state = from_file("data")
        with np.errstate(all="ignore"):  # as the program has it
            assert export("text", state) and export("data", state)
    except InputError as error:
        assert "\n" not in str(error)
        return None
    return fingerprint(state.request.table)


@pytest.mark.parametrize("seed", seeds(110))
def test_a_damaged_file(seed):
    name = list(whole_files())[seed % len(whole_files())]
    found = fingerprint_or_none(damaged(name, random.Random(seed)))
    if name in CHECKED:
        assert found in (None, fingerprint_or_none(whole_files()[name]))


@pytest.mark.parametrize("seed", seeds(44))
def test_a_file_cut_short_is_not_taken_for_a_shorter_table(seed):
    name = list(whole_files())[seed % len(whole_files())]
    data = whole_files()[name]
    whole = fingerprint_or_none(data)
    length = random.Random(seed).randrange(len(data))
    found = fingerprint_or_none(data[:length])
    is_lines_of_text = format_of(data[:length]) == "text" and name not in JSON_DOCUMENTS
    may_look_whole = is_lines_of_text or (name == "sas transport" and length % 80 == 0)
    assert whole is not None
    assert may_look_whole or found in (None, whole)


@pytest.mark.parametrize("name", ["feather", "arrow stream", "plain parquet"])
def test_a_nul_byte_in_a_columns_name_is_refused(name):
    with pytest.raises(InputError, match="a column's name holds a NUL byte"):
        read_table(whole_files()[name].replace(b"dose", b"do\0e"))
