"""The screen as an SVG picture."""

import io
import re

from rich.console import Console
from rich.segment import Segment, Segments
from rich.terminal_theme import TerminalTheme

from tui_regress.base.terminal_style import TRUE_COLOUR, TerminalStyle, Theme
from tui_regress.draw import encode, screen
from tui_regress.draw.palette import PALETTES
from tui_regress.state.state import State

_NOT_ALLOWED_IN_XML = re.compile("[\ufffe\uffff]")  # a screen holds none of the other forbidden characters
# Rich's own template fetches a font from the network.
_SVG_TEMPLATE = """<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve" viewBox="0 0 {width} {height}">
<style>
.{unique_id}-matrix {{ font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace; font-size: {char_height}px; }}
.{unique_id}-title {{ font: bold 18px sans-serif; }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""
_BASIC_COLOUR_COUNT = 8


def screen_as_svg(state: State, theme: Theme) -> str:
    style = TerminalStyle(depth=TRUE_COLOUR, theme=theme)
    frame = screen.compose(state, style=style)
    segments: list[Segment] = []
    for row in range(frame.height):
        segments += encode.segments(frame, row, style)
        segments.append(Segment.line())
    console = Console(file=io.StringIO(), width=frame.width, record=True, no_color=False, legacy_windows=False)
    console.print(Segments(segments))
    palette = PALETTES[theme]
    # In true colour no basic colour is used.
    colours = TerminalTheme(palette.page.rgb, palette.text.rgb, [palette.text.rgb] * _BASIC_COLOUR_COUNT)
    svg = console.export_svg(title="tui-regress", theme=colours, code_format=_SVG_TEMPLATE)
    return _NOT_ALLOWED_IN_XML.sub("\ufffd", svg)
