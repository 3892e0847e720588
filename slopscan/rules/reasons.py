"""Tells a comment that says why from one that names, postpones or holds code."""

from slopscan.patterns import regex

_CAUSE = regex(
    r"(?i)\b(because|since|so (we|that|it|the)|due to|depend(s|ing) on|var(y|ies)|differs?|conflicts? with"
    r"|(needs|requires) \w+ v?\d|false positives?|not (supported|available|guaranteed)|no longer)\b"
)
_EVASION = regex(
    r"(?i)\b(todo|fixme|hack|for now|temporar\w+|later|flak\w+|fail\w*|broken|pass(es|ing)?|green|too many|annoying)\b"
    r"|\b(assert\w*|expect)\b.*[(=]"
)
_FEWEST_WORDS = 4


def states_reason(comment: str) -> bool:
    """That the check fails, or that the repair can wait, is no reason."""
    return len(comment.split()) >= _FEWEST_WORDS and bool(_CAUSE.search(comment)) and not _EVASION.search(comment)
