"""Finding the records in a JSON document, however its table is laid out."""

from typing import NamedTuple

from tui_regress.base.errors import InputError
from tui_regress.files.names import ROW_NAMES


class Records(NamedTuple):
    records: list[object]
    layout: str


def records_of(document: object) -> Records:
    if isinstance(document, list):
        if document and all(isinstance(row, list) for row in document):
            return Records(_from_rows(document), "JSON array of arrays")
        return Records(document, "JSON array")
    if not isinstance(document, dict) or not document:
        return Records([document], "JSON")

    values = list(document.values())
    if isinstance(document.get("columns"), list) and _is_list_of(list, document.get("data")):
        return Records(_from_rows([document["columns"], *document["data"]]), "JSON with names and rows apart")
    tables = [key for key, value in document.items() if _is_list_of(dict, value)]
    if len(tables) == 1 or "data" in tables:
        key = "data" if "data" in tables else tables[0]
        return Records(document[key], f"JSON array under the key {key!r}")
    if _is_list_of(list, values) and len(set(map(len, values))) == 1 and not tables:
        return Records([dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)], "JSON columns")
    if _is_list_of(dict, values) and len(values) > 1:
        return Records(_from_nested_objects(document), "JSON object of objects")
    if tables or any(isinstance(value, dict) and any(_is_list_of(dict, v) for v in value.values()) for value in values):
        raise _not_a_table()
    return Records([document], "JSON")


def _is_list_of(item_type: type, value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, item_type) for item in value)


def _from_rows(rows: list[list[object]]) -> list[object]:
    """A first row of nothing but strings holds the names."""
    if len(set(map(len, rows))) > 1:
        raise _not_a_table()
    if all(isinstance(cell, str) for cell in rows[0]) and len(set(rows[0])) == len(rows[0]):
        return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    return [{f"V{number}": cell for number, cell in enumerate(row, 1)} for row in rows]


def _from_nested_objects(document: dict[str, dict[str, object]]) -> list[object]:
    """Pandas puts the columns outside by default, and the rows on request. Keys that are numbers label the rows."""
    inner_keys = dict.fromkeys(key for inner in document.values() for key in inner)
    outer_are_numbers = all(key[:1].isdigit() for key in document)
    inner_are_numbers = all(key[:1].isdigit() for key in inner_keys)
    if outer_are_numbers == inner_are_numbers:
        raise _not_a_table()
    if outer_are_numbers:
        return [{ROW_NAMES: key} | inner for key, inner in document.items()]
    if 2 * sum(map(len, document.values())) < len(inner_keys) * len(document):
        raise _not_a_table()
    return [{ROW_NAMES: key} | {name: column.get(key) for name, column in document.items()} for key in inner_keys]


def _not_a_table() -> InputError:
    return InputError(
        "it is unclear what the rows of this JSON are; save it as an array of records "
        '(in pandas, to_json(orient="records"))'
    )
