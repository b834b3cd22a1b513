"""The text of a formula, for a table whose columns have been renamed."""

from collections.abc import Mapping

from tui_regress.formula.spelling import quoted, unquoted
from tui_regress.formula.tokens import tokens


def with_columns_renamed(text: str, new_names: Mapping[str, str]) -> str:
    """`text` must be canonical, so that a function's name is followed by `(` and an argument's by ` = `."""
    if not new_names:
        return text
    for kind, written, start, end in reversed(tokens(text)):
        name = unquoted(written) if kind == "quoted" else written
        is_column = kind in ("name", "quoted") and not text.startswith(("(", " = "), end)
        if is_column and name in new_names:
            text = text[:start] + quoted(new_names[name]) + text[end:]
    return text
