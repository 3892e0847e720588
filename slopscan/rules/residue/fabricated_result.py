from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.rules.residue.hollow import claims_success
from slopscan.rules.residue.unfinished import unfinished
from slopscan.rules.rule import EVERY_LANGUAGE, Hit, rule
from slopscan.syntax.queries import quote
from slopscan.syntax.unit import Unit


@rule(Unit, item=11, level=Level.ERROR, languages=EVERY_LANGUAGE)
def fabricated_result(unit: Unit) -> Iterator[Hit]:
    """A function yields canned data or reports success without doing the work, and a comment admits it.

    ## Why it matters
    Callers, tests and users all see a feature that works. Only someone who reads the comment learns that it
    does not.

    ## Not reported
    Tests, examples, templates and code named as a mock, fake or simulator; defaults meant to be overridden; a
    to-do that cites a ticket or asks to improve work that is done; constants that no comment owns up to.

    ## Example
    ```python
    def charge(card, amount):
        # TODO: call the payment gateway
        return {"status": "success", "id": "txn_123"}
    ```
    Instead:
    ```python
    def charge(card, amount):
        receipt = gateway.charge(card, amount)
        return {"status": receipt.status, "id": receipt.id}
    ```
    """
    for found in unit.once(unfinished).fabrications:
        deed = "reports success without doing the work" if claims_success(found.statement) else "uses made-up data"
        yield Hit(
            found.statement,
            f"{found.function.title} {deed}, as its comment admits: {quote(found.admission.words)}.",
            "Do the work and report its real outcome. If you cannot yet, fail with an error and tell the user.",
            key="fabricated",
        )
