"""The tint under the line of a list that the cursor is on."""

from tui_regress.draw import ground

HIGHLIGHT_GROUND = ground.STRIPS[0]  # the points' blue, or among 256 colours a grey
