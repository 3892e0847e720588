"""What an assertion demands, read from the words of its name in any framework."""

from enum import Enum, auto
from functools import cache

from slopscan.patterns import regex
from slopscan.syntax.queries import name_words


class Relation(Enum):
    EQUAL = auto()
    UNEQUAL = auto()
    TRUE = auto()
    FALSE = auto()
    ABSENT = auto()
    PRESENT = auto()
    ABOVE = auto()
    AT_LEAST = auto()
    BELOW = auto()
    AT_MOST = auto()
    CLOSE = auto()
    CONTAINS = auto()
    LACKS = auto()
    TYPE = auto()
    RAISES = auto()
    CALLED = auto()
    CALLED_EXACTLY = auto()
    FAIL = auto()
    """Fails whenever it is reached."""
    OTHER = auto()


_PAIRS = (
    (Relation.EQUAL, Relation.UNEQUAL),
    (Relation.TRUE, Relation.FALSE),
    (Relation.ABSENT, Relation.PRESENT),
    (Relation.CONTAINS, Relation.LACKS),
    (Relation.ABOVE, Relation.AT_MOST),
    (Relation.BELOW, Relation.AT_LEAST),
)
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
OPERATORS = {
    "==": Relation.EQUAL,
    "!=": Relation.UNEQUAL,
    ">": Relation.ABOVE,
    ">=": Relation.AT_LEAST,
    "<": Relation.BELOW,
    "<=": Relation.AT_MOST,
    "in": Relation.CONTAINS,
    "not in": Relation.LACKS,
    "instanceof": Relation.TYPE,
}
_FILLER = frozenset(
    """assert asserts assertions expect require check should must xct ck cu g lu test to be been is are that has have
    a an strict deep deeply resolves int str string objects list dict set tuple sequence array value values self this
    t pytest debug prop of with""".split()
)
_NEGATIONS = frozenset({"not", "refute", "wont", "isnt", "non"})
_MATCHERS = {
    Relation.EQUAL: r"equals?(to)?f?|(str)?eq|eql|same(as)?|exactly|identical|equivalent|length|size|len|count"
    r"|equalerror",
    Relation.UNEQUAL: r"(str)?ne",
    Relation.TRUE: r"true|truthy|ok",
    Relation.FALSE: r"false|false?y",
    Relation.ABSENT: r"null|none|nil|undefined|(null(or)?)?empty",
    Relation.PRESENT: r"defined|exists?|present|error",
    Relation.ABOVE: r"greater(than)?|gt|above",
    Relation.AT_LEAST: r"greater(than)?(or)?equals?|gte?|ge|atleast",
    Relation.BELOW: r"less(than)?|lt|below",
    Relation.AT_MOST: r"less(than)?(or)?equals?|lte|le|atmost",
    Relation.CLOSE: r"close|almostequals?|near|in(delta|epsilon)|approximately|allclose",
    Relation.CONTAINS: r"contains?|includes?|in|match(es|object)?|regexp?|(start|end)s?|property|subset",
    Relation.TYPE: r"instance|type|kind",
    Relation.RAISES: r"(rejects)?(raises?|throws?|thrown(by)?)(error|regex|message|exactly|async|exception)?|rejects",
    Relation.CALLED: r"called|awaited",
    Relation.CALLED_EXACTLY: r"(last)?(called|awaited)(once|times|with)+",
    Relation.FAIL: r"fail(now|ure)?|flunk|unreachable",
}
_MATCHER = regex("|".join(f"(?P<{relation.name}>{pattern})" for relation, pattern in _MATCHERS.items()))


def opposite(relation: Relation) -> Relation:
    return _OPPOSITES.get(relation, Relation.OTHER)


@cache
def relation_named(name: str, operands: int) -> Relation:
    """`name` is all that the assertion spells out, such as `assertNotEqual` or `expect.not.toBe`."""
    words = name_words(name)
    key = "".join(word for word in words if word not in _FILLER and word not in _NEGATIONS)
    if key in ("called", "awaited") and "with" in words:
        relation = Relation.CALLED_EXACTLY
    elif key:
        match = _MATCHER.fullmatch(key)
        relation = Relation[match.lastgroup or ""] if match else Relation.OTHER
    elif operands > 1 and not {"a", "an"}.isdisjoint(words):
        relation = Relation.TYPE
    elif operands > 1 and not {"be", "is"}.isdisjoint(words):
        relation = Relation.EQUAL
    else:
        relation = Relation.TRUE
    return relation if _NEGATIONS.isdisjoint(words) else opposite(relation)
