"""The words of a comment, in a form that can be compared with the words of code."""

from enum import Enum, auto
from functools import cache

from slopscan.patterns import regex
from slopscan.syntax.queries import name_words

DIRECTIVE = regex(
    r"\s*([!@$+#<%]|-\*-|(?i:noqa|nolint|nosec|nosonar|nopmd|noinspection|pragma|shellcheck|eslint|jshint|jslint"
    r"|prettier-|biome-|deno-|istanbul|[cv]8 |webpack|clang-format|lcov_|resharper|spdx-|copyright|(end)?region\b"
    r"|falls? ?thr|language=|globals? \w+[,:]|exported \w+$|requires -)|export \w+$|line \S+:\d"
    r"|(go|type|fmt|ruff|isort|mypy|pyright|pylint|flake8|coding|vim|lint|rubocop|swiftlint|phpcs|credo|luacheck"
    r"|ignore|ignore_for_file|typed|frozen_string_literal|scalastyle|format|MARK|CHECKSTYLE|SAFETY|Output):)"
)
"""Matches the start of a comment that a tool reads."""

_ENDING = regex(r"(?<=...)(ing|ed|(?<!s)s)$")
_DOUBLED = regex(r"(.)\1$")
_SYNONYMS = """
    config configuration configure cfg conf, init initialize initialise initialization, db database, dir directory
    folder, err error exception exc, msg message, param parameter, arg argument, req request, res resp response,
    ctx context, conn connection, auth authentication, env environment, idx index, id identifier, num number,
    len length, max maximum, min minimum, avg average, str string, int integer, dict dictionary, obj object,
    doc document, info information, stat statistic, app application, repo repository, cmd command, val value,
    temp tmp temporary, img image, btn button, calc calculate compute, del delete remove, add append push,
    log logger, count counter, exec execute, spec specification, prev previous, src source, attr attribute,
    util utility, entry entries, nil null none
"""


class Echo(Enum):
    """How plainly a comment repeats its code."""

    NARRATION = auto()
    """It says what the code says, and does no more."""
    TITLE = auto()
    """It also names a section or fills a slot that convention asks for, which some readers want."""


def _root(word: str) -> str:
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word)).removesuffix("e").replace("y", "i")


_CANONICAL = {_root(word): _root(group.split()[0]) for group in _SYNONYMS.split(",") for word in group.split()}


@cache
def stem(word: str) -> str:
    """One spelling for `Parses`, `parsed` and `parsing`, and for `config` and `configuration`."""
    root = _root(word.lower())
    return _CANONICAL.get(root, root)


def stems(text: str) -> set[str]:
    """Of prose or code. Identifiers are split into their words."""
    return {one for chunk in text.split() for one in _chunk_stems(chunk)}


@cache
def _chunk_stems(chunk: str) -> tuple[str, ...]:
    return tuple(map(stem, name_words(chunk.replace("'s", ""))))


MORE_THAN_WORDS = regex(r"\.\.|--|\[\]|\bas.is\b")
GLUE = stems("the a an this that these its their our of to for from in into on with by and as at is are it we given")
