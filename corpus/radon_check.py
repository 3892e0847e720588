"""Compares our cyclomatic complexity with radon's, function by function."""

import argparse
import ast

from radon.visitors import ComplexityVisitor

from corpus.packages import packages
from corpus.units import units_of
from slopscan.density.complexity import complexities
from slopscan.syntax.unit import Unit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Without a package, it compares on Django."


def run(arguments: argparse.Namespace) -> int:
    compared = differing = 0
    for package in packages(arguments.packages or ["django"]):
        for unit in (unit for unit in units_of(package) if unit.language.name == "python"):
            for line, (ours, theirs) in both_complexities(unit).items():
                compared += 1
                if ours != theirs:
                    differing += 1
                    print(f"{unit.path}:{line} slopscan {ours}, radon {theirs}")
    print(f"{compared - differing:,} of {compared:,} functions agree.")
    return differing > 0


def both_complexities(unit: Unit) -> dict[int, tuple[int | None, int]]:
    """By the line of each `def`."""
    ours = {one.function.node.line: one.cyclomatic for one in reversed(complexities(unit))}
    nodes = ast.walk(ast.parse(unit.source.text))
    definitions = (node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
    return {
        node.lineno: (ours.get(node.lineno), ComplexityVisitor.from_ast(node).functions[0].complexity)
        for node in definitions
    }
