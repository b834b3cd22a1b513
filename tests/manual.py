"""Writes docs/keys.md from the table of commands: python -m tests.manual"""

from pathlib import Path

from tui_regress.commands.table import GROUPS

_INTRODUCTION = """# Keys

`?` shows this list in the app, and `:` searches it. `h` `j` `k` `l` work wherever the arrows do.
In a prompt, Tab completes, Ctrl+U clears, Enter accepts and Esc cancels. In a list, type to search.

This page is generated from the table of commands by `python -m tests.manual`.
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
    return "\n".join(lines)


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs" / "keys.md").write_text(key_page(), encoding="utf-8")
