"""Writes docs/keys.md from the table of commands: python -m tests.manual"""

from pathlib import Path

from tui_regress.commands.table import GROUPS

_INTRODUCTION = """# Keys

`?` shows this list in the app, and `:` searches it. `h` `j` `k` `l` work wherever the arrows do.
In a prompt, Tab completes, Ctrl+U clears, Enter accepts and Esc cancels. In a list, type to search; Ctrl+U clears.

This page is generated from the table of commands by `python -m tests.manual`.
"""

_DIALOGS = """## In the model's dialogs

| Dialog | Keys | Action |
|---|---|---|
| `v` | `enter` `esc` | Add or drop the column and go back / take everything back |
| `t` in Data | `l` `q` `s` `c` `i` | Log / square / spline / category / interaction with another column |
| `t` in Data, on a date | `m` `d` `h` | Its month / day of the week / hour, as a season |
| `t` in Data | `a` `g` `w` | Absorb it / cluster by it / weight by it |
| `v` | `space` `tab` | Make the column a predictor / the response |
| `v` | `left` `right` | Take its log / add its square |
| `v` | `\\|` | Absorb it, or stop |
| `v`, `F` | `enter` | After a category is refused for its many levels: absorb it |
| `&` | `enter` | Apply the filter; an empty one removes it |
| `H` | `enter` | Choose a kind of errors, another number of lags, or the weights; empty weights remove them |
| `H`, Clustered | `enter` `space` | Cluster by this column / by this column and a second |
| `=` in Rows | `enter` | Set the cell. Empty or `NA` is missing, and the file's own value takes the edit back |
"""


def _as_code(keys):
    return " ".join(f"`{key}`" for key in keys)


def key_page():
    lines = [_INTRODUCTION]
    for heading, commands in GROUPS.items():
        lines += [f"## {heading}", "", "| Keys | Action |", "|---|---|"]
        for command in commands:
            keys = _as_code(command.keys_shown)
            if command.aliases_shown:
                keys += f" or {_as_code(command.aliases_shown)}"
            lines.append(f"| {keys} | {command.summary} |")
        lines.append("")
    return "\n".join([*lines, _DIALOGS])


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs" / "keys.md").write_text(key_page(), encoding="utf-8")
