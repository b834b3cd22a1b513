"""Telling a file's format from its first bytes."""

import re
from typing import Literal

from tui_regress.base.errors import InputError

Format = Literal[
    "gzip",
    "bzip2",
    "xz",
    "zip",
    "xls",
    "Parquet",
    "Feather",
    "Arrow stream",
    "Stata",
    "SPSS",
    "SPSS portable",
    "SAS",
    "SAS transport",
    "text",
]

_SIGNATURE_BYTES = 1024
_SAS_START = rb"\x00{12}\xc2\xea\x81"

_READABLE: dict[Format, bytes] = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh\d(?:1AY&SY|\x17rE8P)",
    "xz": rb"\xfd7zXZ\x00",
    "zip": rb"PK(?:\x03\x04|\x05\x06)",
    "xls": rb"\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1[\x00-\x08\x0e-\x1f]",
    "Feather": rb"ARROW1\x00\x00",
    "Arrow stream": rb"\xff\xff\xff\xff...\x00",
    "Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01[\x00-\x08]",
    "SPSS": rb"\$FL[23]@\(#\)",
    "SPSS portable": rb".{0,200}ASCII SPSS PORT FILE",
    "SAS": _SAS_START + rb"\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
}

_UNREADABLE = {
    rb"[XB]\n\x00{0,3}[\x02\x03]\x00|A\n[23]\n\d{6}\n": (
        'an R object (RDS); in R, run write.csv(readRDS("FILE"), "data.csv")'
    ),
    rb"RD[XAB][23]\n": "an R workspace; in R, load() it and save the table with write.csv()",
    rb"FEA1.*\x00": "Feather version 1; save it again with a current Arrow library, or as CSV",
    _SAS_START + rb"\x63": "a SAS catalogue of formats; open the sas7bdat file that it belongs to",
    rb"MATLAB \d\.\d MAT-file": "a MATLAB workspace; in MATLAB, save the table with writetable()",
    rb"\x89HDF\r\n": "HDF5 or NetCDF 4; export a table as CSV with h5py, xarray or pandas",
    rb"CDF[\x01\x02\x05]": "NetCDF; export a table as CSV with xarray's to_dataframe()",
    rb"\x93NUMPY": "a NumPy array; save it with numpy.savetxt()",
    rb"\x80(?:[\x04\x05]\x95|[\x02\x03][c}\]])": "a Python pickle; load it in Python, and save the table as CSV",
    rb"ORC[\x00-\x08\x0e-\x1f]|ORC\n[\x00-\x08]": "Apache ORC; convert it to Parquet or CSV with pyarrow",
    rb"Obj\x01": "Apache Avro; convert it to Parquet or CSV with polars",
    rb"SQLite format 3\x00": 'an SQLite database; export a table with sqlite3 -header -csv FILE "select * from TABLE"',
    rb".{8}DUCK.\x00": "a DuckDB database; export a table with COPY TABLE TO 'data.csv'",
    rb"\x00\x01\x00\x00Standard (?:Jet|ACE) DB": "an Access database; export a table as CSV or xlsx",
    rb"[\x03\x30\x83].[\x01-\x0c][\x01-\x1f]...\x00": "a dBase table; open it in a spreadsheet, and save it as CSV",
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard; unpack it first, with zstd -d",
    rb"\x04\x22\x4d\x18": "compressed with LZ4; unpack it first, with lz4 -d",
    rb"\x1f\x9d": "compressed with compress; unpack it first, with gzip -d",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7-Zip or RAR archive; unpack it first",
    rb".{257}ustar[ \x00]": "a tar archive; unpack it first, with tar -xf",
    rb"%PDF-": "a PDF document; save the table as CSV",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture; save the table as CSV",
    rb"(?i)\s*<(?:!doctype|html|\?xml|table)": "HTML or XML; save the table as CSV or xlsx",
}


def format_of(data: bytes) -> Format:
    """Refuses a format that is known but cannot be read, and says how to convert it."""
    start = data[:_SIGNATURE_BYTES]
    for name, signature in _READABLE.items():
        if re.match(signature, start, re.DOTALL):
            return name
    for signature, description in _UNREADABLE.items():
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"the file is {description}")
    return "text"
