"""Plants disguised copies of real functions in their packages, and counts how many are found."""

import argparse
import filecmp
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import slopscan
from corpus.disguise import disguise, statements_of, whole_line_statements
from corpus.packages import Package, packages
from corpus.scratch import commit_everything, copy_of
from corpus.units import units_of
from slopscan.findings import Level, Location
from slopscan.rules.rule import MAIN_LANGUAGES
from slopscan.source.roles import Role
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.queries import locate

MIN_STATEMENTS = 8
_RULES = ("duplicate-function", "near-duplicate")
_TARGETS = {"renamed": 0.98, "edited": 0.90}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--copies", type=int, default=100, help="at most, for each package and disguise")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="name each function whose copy was missed")


def run(arguments: argparse.Namespace) -> int:
    outcomes: dict[tuple[str, str, str], list[bool]] = defaultdict(list)
    for package in packages(arguments.packages, arguments.held_out):
        if package.language not in MAIN_LANGUAGES.split():
            continue
        for kind, scope, original, found in _trials(package, arguments.copies, random.Random(arguments.seed)):
            outcomes[package.language, kind, scope].append(found)
            if arguments.misses and not found:
                print(f"missed: {package.name} {original} ({kind}, {scope})")
    for (language, kind, scope), results in sorted(outcomes.items()):
        print(
            f"{language:<11}{kind:<8}{scope:<7}{sum(results):>4} of {len(results):<4}{sum(results) / len(results):7.1%}"
        )
    return any(sum(results) / len(results) < _TARGETS[kind] for (_, kind, _), results in outcomes.items())


def _trials(package: Package, count: int, rng: random.Random) -> Iterator[tuple[str, str, Location, bool]]:
    functions = list(_originals(package))
    editable = [function for function in functions if whole_line_statements(function)]
    lines = [
        node.source.lines[node.line - 1].strip()
        for one in editable
        for node in whole_line_statements(one)
        if node.line == node.end_line
    ]
    for kind, population in (("renamed", functions), ("edited", editable)):
        with tempfile.TemporaryDirectory() as scratch:
            root = commit_everything(copy_of(package, Path(scratch)))
            planted = {}
            for number, function in enumerate(rng.sample(population, min(count, len(population)))):
                original = locate(function.node)
                path = PurePosixPath(original.path).with_stem(f"planted{number}")
                path = path.with_suffix(".ts") if function.language.regions else path
                gained = rng.choice(lines) if kind == "edited" else None
                (root / path).write_text(disguise(function, f"rewritten{number}", gained, rng), encoding="utf-8")
                planted[str(path)] = original
            for scope in ("change", "all"):
                found = _found(root, planted, scope == "all")
                yield from ((kind, scope, original, path in found) for path, original in planted.items())


def _originals(package: Package) -> Iterator[Function]:
    """Named functions and methods outside tests and examples. Constructors are not copied under a new name."""
    for unit in units_of(package):
        if unit.language.group != package.language or unit.role is Role.EXAMPLE:
            continue
        for function in unit.functions:
            node = function.node
            is_outermost = node.is_statement and not node.enclosing(Kind.FUNCTION, Kind.CALL, Kind.IF, Kind.TRY)
            is_ordinary = node.get(Slot.NAME) and not function.has(Trait.CONSTRUCTOR) and not unit.is_test_code(node)
            if is_outermost and is_ordinary and len(statements_of(function)) >= MIN_STATEMENTS:
                yield function


def _found(root: Path, planted: dict[str, Location], everything: bool) -> set[str]:
    """The copies that share a warning or error with their original. In a change, it must land on a copy."""
    found = set()
    for finding in slopscan.scan(root=root, all=everything, select=_RULES).findings:
        places = [Location(finding.path, finding.line, finding.end_line), *finding.related]
        copies = {
            at.path
            for at in places
            if at.path in planted and any(_is_same(root, planted[at.path], one) for one in places)
        }
        if finding.level is not Level.HINT and (everything or finding.path in planted):
            found |= copies
    return found


def _is_same(root: Path, original: Location, cited: Location) -> bool:
    """A finding cites only one of the files that a package ships twice."""
    return original.line == cited.line and filecmp.cmp(root / original.path, root / cited.path, shallow=False)
