"""The terminal application: the only package that imports Textual."""

import os

# Textual reads these on import. The kitty protocol would rename shifted keys, and colours are chosen in `draw`.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
os.environ.setdefault("TEXTUAL_COLOR_SYSTEM", "truecolor")
