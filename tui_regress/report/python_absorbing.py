"""The lines of a Python script that take absorbed effects out of `X` and `y`."""

from tui_regress.regression.model import Model

_GROUPS = """\
def groups_of(*keys):
    return np.unique(np.column_stack(keys), axis=0, return_inverse=True)[1].ravel()
"""

_WITHIN_ONE = """\
def within(values):
    "What is left once each group's mean is taken out."
    (groups,) = effects
    means = np.bincount(groups, weights * values) / np.bincount(groups, weights)
    return values - means[groups]
"""

_WITHIN_SEVERAL = """\
def dummies_of(groups):
    "A weighted column for each group, scaled to length 1."
    values = np.sqrt(weights / np.bincount(groups, weights)[groups])
    return sparse.csr_matrix((values, (np.arange(n), groups)))


def within(values):
    "What is left once a dummy for every group is fitted."
    dummies = sparse.hstack([dummies_of(groups) for groups in effects]).tocsr()
    left = np.sqrt(weights) * (values - values.mean())
    for _ in range(2):  # the second fit removes what the first one's tolerance left
        left = left - dummies @ lsmr(dummies, left, atol=1e-12, btol=1e-12, conlim=0, maxiter=100 * n)[0]
    return left / np.sqrt(weights)
"""

_ABSORBING = """\
X = np.column_stack([within(values) for values in X.T])
y = within(y)"""

_LEVERAGE_OF_ONE = "leverage += weights / np.bincount(effects[0], weights)[effects[0]]  # the groups' part"

_LEVERAGE_OF_SEVERAL = """\
# The groups' part: that of the largest effect, and then of what it leaves of the others.
*others, largest = map(dummies_of, sorted(effects, key=np.max))
others = sparse.hstack(others).tocsr()
others = others - largest @ (largest.T @ others)
variances, axes = np.linalg.eigh((others.T @ others).toarray())
leverage += largest.data**2
for variance, axis in zip(variances, axes.T):
    if variance > 1e-12:
        leverage += (others @ axis) ** 2 / variance"""


def imports(model: Model) -> list[str]:
    return ["from scipy import sparse", "from scipy.sparse.linalg import lsmr"] if _has_several(model) else []


def definitions(model: Model) -> list[str]:
    if not model.formula.absorbed:
        return []
    return [source.rstrip() for source in (_GROUPS, _WITHIN_SEVERAL if _has_several(model) else _WITHIN_ONE)]


def absorbing_lines(model: Model) -> list[str]:
    lines = ["effects = ["]
    for effect in model.formula.absorbed:
        keys = ", ".join(f"d[{name!r}]" for name in effect.columns)
        lines.append(f"    groups_of({keys}),")
    return [*lines, "]", _ABSORBING]


def leverage_lines(model: Model) -> list[str]:
    """These add to `leverage`."""
    if not model.formula.absorbed:
        return []
    return [_LEVERAGE_OF_SEVERAL if _has_several(model) else _LEVERAGE_OF_ONE]


def _has_several(model: Model) -> bool:
    return len(model.formula.absorbed) > 1
