from collections.abc import Iterator
from posixpath import dirname

from msgspec import Struct

from slopscan.facts.collector import Collector
from slopscan.facts.repository import Repository
from slopscan.findings import Level, Location
from slopscan.patterns import regex
from slopscan.project.references.conventions import is_registered
from slopscan.project.references.declared import published_nodes
from slopscan.project.references.lineages import LINEAGES, PLAIN_BASES, base_names, subtypes
from slopscan.project.references.mentions import MENTIONS, mentioners
from slopscan.project.references.signatures import SIGNATURES
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.source.roles import Role
from slopscan.syntax.definitions import Class, Function
from slopscan.syntax.kinds import Kind, Trait
from slopscan.syntax.queries import locate, name_words
from slopscan.syntax.unit import Unit

_A_BOUNDARY = regex(r"(^|/)(ports?|spi|plugins?|domain)[/.]|\.d\.ts$|\.pyi$")
_A_DEVICE = regex(r"(Ext|Sealed|Listener|Callback|Port|Plugin)$")
_MOCK_GENERATORS = regex(r"go:generate|macro_rules!|automock")


class Contract(Struct, array_like=True, frozen=True):
    at: Location
    name: str
    noun: str
    language: str
    methods: tuple[str, ...]
    is_structural: bool
    """Whether a type satisfies it without naming it."""


def _collect(unit: Unit) -> Iterator[Contract]:
    is_judged = unit.role in (Role.SOURCE, Role.CLI) and unit.language.group in MAIN_LANGUAGES.split()
    for found in unit.classes if is_judged and not _A_BOUNDARY.search(unit.path) else ():
        is_interface = found.has(Trait.INTERFACE)
        if not (is_interface or found.has(Trait.ABSTRACT)) or _is_exempt(unit, found):
            continue
        members = (unit.definitions.get(member) for member in found.statements)
        methods = [one.name for one in members if isinstance(one, Function) and (is_interface or one.is_abstract)]
        if methods:
            group = unit.language.group
            noun = "trait" if group == "rust" else "interface" if is_interface else "abstract class"
            is_structural = is_interface and group in ("go", "python", "javascript")
            yield Contract(locate(found.node), found.name, noun, group, tuple(methods), is_structural)


def _is_exempt(unit: Unit, found: Class) -> bool:
    bases = (base for base in base_names(found) if base not in ("Send", "Sync", "Debug"))
    if not all(map(PLAIN_BASES.fullmatch, bases)) or _A_DEVICE.search(found.name):
        return True
    if is_registered(found.node) and found.decorators != ["async_trait"]:
        return True
    if found.node.enclosing(Kind.FUNCTION) or f".({found.name})" in unit.source.text:
        return True
    is_generated_from = bool(_MOCK_GENERATORS.search(unit.source.text))
    return is_generated_from or unit.is_test_code(found.node) or found.node in unit.once(published_nodes)


CONTRACTS = Collector("contracts", Contract, _collect, lambda one: [f"<{one.name}", *one.methods])


def _lookalikes(repo: Repository, contract: Contract) -> dict[tuple[str, str], Location]:
    """The types that have all of its methods, by folder and name."""
    owners = [
        {
            (dirname(method.at.path), method.owner): method.at
            for method in repo.find(SIGNATURES, name)
            if method.language == contract.language and method.owner not in ("", contract.name)
        }
        for name in contract.methods
    ]
    return {owner: at for owner, at in owners[0].items() if all(owner in others for others in owners)}


def _is_named_after(name: str, contract: Contract) -> bool:
    return bool(set(name_words(name)) & set(name_words(contract.name)))


def _only_implementer(repo: Repository, contract: Contract) -> tuple[str, Location] | None:
    named = {(dirname(one.at.path), one.name): one.at for one in subtypes(repo, contract.name)}
    implementers = (_lookalikes(repo, contract) if contract.is_structural else {}) | named
    if len(implementers) != 1 or len(repo.find(LINEAGES, contract.name)) != 1:
        return None
    [((folder, name), at)] = implementers.items()
    declared = repo.find(LINEAGES, name)
    if not name or subtypes(repo, name) or not declared or any(one.is_test for one in declared):
        return None
    if not any(method.owner == name for one in contract.methods for method in repo.find(SIGNATURES, one)):
        return None
    if contract.language == "rust" and all(one.bases for one in declared):
        return None
    is_named_after = _is_named_after(name, contract)
    if not named and (folder != dirname(contract.at.path) or not (is_named_after or at.path == contract.at.path)):
        return None
    may_be_a_lambda = contract.language == "java" and len(contract.methods) == 1 and not is_named_after
    return None if may_be_a_lambda else (name, at)


@rule(Repository, item=5, level=Level.HINT, languages=MAIN_LANGUAGES, needs=[CONTRACTS, LINEAGES, SIGNATURES, MENTIONS])
def single_implementation(repo: Repository) -> Iterator[Hit]:
    """An interface, trait or abstract class has exactly one implementer.

    ## Why it matters
    Every change is made twice, and readers search for alternatives that do not exist.

    ## Not reported
    A library's public API. A contract that a test double implements or a test names, since it may be mocked.
    Interfaces of data only or that are only extended, callbacks, ports and plug-in points, extension traits, and a
    structural interface that is declared by its consumer, away from the implementer, or in order to ask whether a
    value has a method.

    ## Example
    ```typescript
    interface PriceSource { price(sku: string): number }
    class TablePriceSource implements PriceSource {
      price(sku: string) { return TABLE[sku]; }
    }
    export const prices = new TablePriceSource();
    ```
    Instead:
    ```typescript
    class PriceSource {
      price(sku: string) { return TABLE[sku]; }
    }
    export const prices = new PriceSource();
    ```
    """
    keys = (*repo.changed_keys(LINEAGES), *repo.changed_keys(SIGNATURES))
    touched = (contract for key in keys for contract in repo.find(CONTRACTS, key))
    for contract in dict.fromkeys([*repo.facts(CONTRACTS), *touched]):
        implementer = _only_implementer(repo, contract)
        readers = (repo.role(path) for path in mentioners(repo, contract.name, contract.at.path))
        if implementer and {Role.TEST, Role.GENERATED}.isdisjoint(readers):
            name, at = implementer
            yield Hit(
                contract.at,
                f"The {contract.noun} `{contract.name}` has one implementer, `{name}` ({at}), and no test double."
                " Does it keep two parts of the code apart?",
                f"Use `{name}` directly and remove `{contract.name}` until a second implementation exists.",
                related=[at],
                key=contract.name,
            )
