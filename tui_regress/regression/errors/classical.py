"""Classical errors, which take the rows to be independent and of equal spread."""

from tui_regress.regression.errors.kind import ErrorKind
from tui_regress.stats.inference import classical_covariance

CLASSICAL = ErrorKind(
    name="classical",
    title="Classical",
    allows_for="independent rows of equal spread",
    tag=lambda _: "",
    flags=lambda _: [],
    description=lambda _: "classical",
    covariance=lambda model: classical_covariance(model.fit),
    reads_every_row=False,
    python_lines=(
        "sigma = np.sqrt(residuals @ residuals / (len(y) - X.shape[1]))",
        "errors = np.linalg.norm(pull, axis=1) * sigma",
    ),
)
