"""What a column's name suggests about its whole numbers. It only settles what the numbers leave open."""

import re

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NUMBERING_WORDS = ("no", "nr", "num", "number")  # as in machine_no
_CODE_WORD = re.compile(
    "arm|batch|block|brand|category|city|class|cluster|code|company|cond|condition|country|county|dept|diet|"
    "district|firm|group|grp|hospital|id|industry|kind|lab|machine|method|occupation|operator|origin|patient|"
    "plant|race|region|school|sector|shop|site|species|state|store|subject|supplier|team|treat|treatment|trt|type|"
    "variety|zip"
)
_QUANTITY_WORD = re.compile(
    "age|amount|children|conc|count|cylinders|depth|distance|dose|height|kids|length|load|n|num|number|price|rate|"
    "rooms|size|speed|temp|temperature|visits|weight|width|years"
)


def is_named_as_code(name: str) -> bool:
    return _CODE_WORD.fullmatch(_last_word(name)) is not None


def is_named_as_quantity(name: str) -> bool:
    return not is_named_as_code(name) and any(_QUANTITY_WORD.fullmatch(word.lower()) for word in _WORD.findall(name))


def _last_word(name: str) -> str:
    """Which decides, since `class_size` is a quantity and `size_class` is not."""
    words: list[str] = _WORD.findall(name)
    if len(words) > 1 and words[-1].lower() in _NUMBERING_WORDS:
        words.pop()
    return words[-1].lower() if words else ""
