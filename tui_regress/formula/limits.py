"""Bounds that keep any formula quick to read and its design matrix small enough to hold."""

MAX_LENGTH = 50_000
MAX_NESTING = 30
MAX_DEGREE = 20
MAX_LEVELS = 100
MAX_TERMS = 2_000
MAX_COLUMNS = 2_000
MAX_EXPANSION_STEPS = 1_000_000
