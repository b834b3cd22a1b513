"""Text as one number for each cell, which is how a frame holds it.

A character that fills one cell is its own code point. Any other cluster is given a code in Unicode's private planes,
which printable text never holds. The right half of a wide cluster is `CONTINUED`.
"""

import codecs
import threading
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tui_regress.base.text import Cluster, clusters, is_simple, printable

Codes = NDArray[np.uint32]

SPACE = ord(" ")
CONTINUED = 0
FIRST_CLUSTER_CODE = 0xF0000
FIRST_WIDE_CODE = 0x100000

_MOST_CLUSTERS = 0xFFF0  # what one plane has room for
_CODE_TYPE = np.dtype("<u4")

_registering = threading.Lock()
_code_of_cluster: dict[str, int] = {}
_cluster_of_code: dict[int, str] = {}


@lru_cache(maxsize=1024)  # most of a frame's texts were in the frame before
def codes_of(text: str) -> Codes:
    """The text is made printable first. The result is shared, and so must not be written to."""
    return code_points(text) if is_simple(text) else _codes_of_clusters(text)


def _codes_of_clusters(text: str) -> Codes:
    codes = []
    for cluster in clusters(printable(text)):
        if cluster.width == 1:
            codes.append(ord(cluster.text) if len(cluster.text) == 1 else _private_code(cluster))
        elif cluster.width == 2:
            codes += [_private_code(cluster), CONTINUED]
    return np.array(codes, np.uint32)


def code_points(text: str) -> Codes:
    """Of text that has one character for each cell."""
    encoded, _ = codecs.utf_32_le_encode(text)  # `str.encode` would look the codec up each time
    return np.frombuffer(encoded, _CODE_TYPE)


def as_string(codes: Codes) -> str:
    """One character for each cell, with the private codes left as they are."""
    return codes.astype(_CODE_TYPE, copy=False).tobytes().decode("utf-32-le")


def text_of(code: int) -> str:
    if code == CONTINUED:
        return ""
    return _cluster_of_code.get(code) or chr(code)


def any_cluster_codes() -> bool:
    """False until some text has needed one. Frames then need no search for them."""
    return bool(_cluster_of_code)


def _private_code(cluster: Cluster) -> int:
    with _registering:
        if cluster.text not in _code_of_cluster:
            if len(_cluster_of_code) >= _MOST_CLUSTERS:
                return ord("?")
            first_code = FIRST_WIDE_CODE if cluster.width == 2 else FIRST_CLUSTER_CODE
            code = first_code + len(_cluster_of_code)
            _code_of_cluster[cluster.text] = code
            _cluster_of_code[code] = cluster.text
        return _code_of_cluster[cluster.text]
