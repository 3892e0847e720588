from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.contracts.bindings import resolved
from slopscan.rules.operations.remote_calls import database_access, http_method, may_be_in_transaction
from slopscan.rules.operations.retries import retries
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import callee, quote
from slopscan.syntax.unit import Unit

_DEDUPLICATES = regex(
    r"(?i)idempoten|dedup|request[-_]?id|on conflict|on duplicate|or (ignore|replace)|insert ignore|IntegrityError"
)
_ONLY_ASKS = regex(r"(?i)search|query|graphql|embed|completion|generate|token|login|lookup|validate|predict")
_PAYS = regex(r"(?i).*\b(charges?|payment_?intents?|refunds?|transfers?)\.create|.*\.(charge|refund)")


@rule(Unit, item=19, level=Level.HINT, languages=MAIN_LANGUAGES)
def unsafe_retry(unit: Unit) -> Iterator[Hit]:
    """A POST, payment or insert is retried with nothing that lets the other side recognise a repeat.

    ## Why it matters
    A timeout does not say that the first try failed. If it went through, the retry does the work twice.

    ## Not reported
    Files that speak of idempotency, deduplication or a request id; inserts in a transaction or with a conflict
    clause; a POST that only asks, such as a search or a login; tests.

    ## Example
    ```python
    @retry(wait=wait_exponential())
    def pay(order):
        requests.post(CHARGES, json=order, timeout=10)
    ```
    Instead:
    ```python
    @retry(wait=wait_exponential())
    def pay(order):
        requests.post(CHARGES, json=order, headers={"Idempotency-Key": order["id"]}, timeout=10)
    ```
    """
    found = unit.once(retries)
    if not found or _DEDUPLICATES.search(unit.source.text):
        return
    effects = (next((call for call in retry.calls if _has_effect(unit, call)), None) for retry in found)
    for call in dict.fromkeys(filter(None, effects)):
        yield Hit(
            call,
            f"If {quote(call.text)} succeeds but its answer is lost, does the retry do it twice?",
            "Send one idempotency key, made before the first try, or retry only when nothing was sent.",
        )


def _has_effect(unit: Unit, call: Node) -> bool:
    if http_method(call) == "post":
        address, function = call.get(Slot.ARGUMENT), unit.function_around(call)
        purpose = f"{resolved(unit, address).text if address else ''} {function.name if function else ''}"
        return not _ONLY_ASKS.search(purpose) and not call.enclosing(Kind.HANDLER)
    access = database_access(unit, call)
    return bool(_PAYS.fullmatch(callee(call)) or (access and access[0] == "insert" and not may_be_in_transaction(call)))
