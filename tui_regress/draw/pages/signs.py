"""Words for the signs whose stand-in of one cell would mean something else."""

from tui_regress.base.glyphs import Glyphs

_SPELLED_OUT = {
    "⁻¹": "^-1",
    "²": "^2",
    "°": " deg",
    "√": "sqrt",
    "σ": "sigma",
    "ε": "eps",
    "Σ ": "sum ",
    "α": "a",
    "≈": "~",
    "*·": "* ",  # after the star of a best value
    "·": "*",
    "…": "...",
    "→": "->",
}


def spelled_out(text: str, glyphs: Glyphs) -> str:
    if glyphs != "unicode":
        for sign, words in _SPELLED_OUT.items():
            text = text.replace(sign, words)
    return text
