"""The marks that mean the same on every page."""

# Rows
POINT = "●"
HOLLOW = "○"
SELECTED = "◉"
GRABBED = "✥"
CHANGED = "○"
EXCLUDED = "×"
GROUP_MARKS = "●▲■◆▼★○✚"

# Lines
YOURS = "●"
BEST = "✚"
TRUTH = "★"
SAMPLE = "•"

PENDING = "…"  # in place of a figure that is being computed
