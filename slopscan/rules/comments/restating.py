from collections.abc import Iterator

from slopscan.density.prose import Echo
from slopscan.density.restating import restating_comments
from slopscan.density.restating_docs import restating_docs
from slopscan.findings import Level
from slopscan.rules.edits.comments import delete_comments
from slopscan.rules.rule import EVERY_LANGUAGE, Hit, rule
from slopscan.source.roles import Role
from slopscan.syntax.queries import quote
from slopscan.syntax.unit import Unit

_HABIT = 4
_HABITUAL_SHARE = 0.2
_QUESTION = " Does it help a reader?"


@rule(Unit, item=10, level=Level.WARNING, languages=EVERY_LANGUAGE)
def restating_comment(unit: Unit) -> Iterator[Hit]:
    """A comment says nothing that the words of its statement do not.

    ## Why it matters
    The reader takes in the same thing twice, and learns to skip the comments that do matter. When the code
    changes, the comment is left to mislead.

    ## Not reported
    A comment with any word of its own, such as a reason, a unit or a condition. Directives, a title above a group
    of statements, the doc comment of an exported declaration, and examples, which narrate on purpose. One that may
    serve as a title, as in a test or an arm of a branch, is a hint. So is one that is not word for word, unless
    four of the file's comments, or a fifth of them, are like it.

    ## Example
    ```python
    def checkout(cart):
        # Validate the cart
        validate_cart(cart)
    ```
    Instead:
    ```python
    def checkout(cart):
        # Prices may have changed since the cart was filled.
        validate_cart(cart)
    ```
    """
    echoes = unit.once(restating_comments) if unit.role is not Role.EXAMPLE else {}
    plain = _beyond_doubt(unit, sum(echo is not Echo.TITLE for echo in echoes.values()))
    for comment, echo in echoes.items():
        code = comment.subject.text.partition("\n")[0] if comment.subject else ""
        yield Hit(
            comment.node,
            f"The comment {quote(comment.text)} only repeats {quote(code)}.{'' if echo in plain else _QUESTION}",
            "Delete the comment.",
            level=None if echo in plain else Level.HINT,
            key=comment.text,
            edit=None if echo is Echo.TITLE else delete_comments(unit, [comment]),
        )


@rule(Unit, item=10, level=Level.WARNING, languages=EVERY_LANGUAGE)
def restating_docstring(unit: Unit) -> Iterator[Hit]:
    """A docstring or doc comment only spells out the name and parameters of its definition.

    ## Why it matters
    It makes the definition look documented, while what a caller needs (units, failures, side effects) stays unsaid.

    ## Not reported
    Public definitions in languages whose tools ask for a doc comment on each, such as Go, Rust, Java and C#.
    Elsewhere a library's public definitions, unless the text is just the name or has empty parameter sections.
    Docstrings that a decorator or base class may read, that are the whole body, or that give types to a checker.
    That of a type, constructor, test or header, or a sentence made of the parameters, is a hint. So is one that is
    public or not word for word, unless four of the file's comments, or a fifth of them, are like it.

    ## Example
    ```python
    def _load_user(user_id):
        \"\"\"Load the user.\"\"\"
        return users.get(user_id)
    ```
    Instead:
    ```python
    def _load_user(user_id):
        \"\"\"None once the account is closed.\"\"\"
        return users.get(user_id)
    ```
    """
    echoes = unit.once(restating_docs) if unit.role is not Role.EXAMPLE else {}
    plain = _beyond_doubt(unit, len(echoes))
    for definition, echo in echoes.items():
        if comment := unit.doc(definition):
            yield Hit(
                comment.node,
                f"{definition.title} is documented as {quote(comment.text)}, which its signature already says."
                + ("" if echo in plain else _QUESTION),
                "Say what a caller cannot tell from the signature, or delete the text if there is nothing.",
                level=None if echo in plain else Level.HINT,
                key=definition.qualified_name,
            )


def _beyond_doubt(unit: Unit, count: int) -> set[Echo]:
    """A reviewer lets one line of narration pass among useful comments, but not a habit."""
    is_habit = count >= _HABIT or count >= _HABITUAL_SHARE * len(unit.comments)
    return {Echo.LITERAL, Echo.NARRATION} if is_habit else {Echo.LITERAL}
