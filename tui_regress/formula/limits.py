"""Bounds that keep any formula quick to read and its design matrix small enough to hold."""

MAX_LENGTH = 50_000
MAX_NESTING = 30  # brackets, functions, signs and powers inside one another
MAX_TREE_DEPTH = 100  # the same with every other operator, which keeps recursion within Python's limit
MAX_DEGREE = 20
MAX_SPLINE_COLUMNS = 100
MAX_LIST_SIZE = 10_000
MAX_LEVELS = 100
MAX_TERMS = 2_000
MAX_COLUMNS = 2_000
MAX_EXPANSION_STEPS = 1_000_000
