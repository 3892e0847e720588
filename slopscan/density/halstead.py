"""Halstead volume and the maintainability index of Python code, from radon."""

import ast
import warnings

from msgspec import Struct
from radon.metrics import h_visit_ast, mi_visit


class PythonFigures(Struct, frozen=True):
    volume: float
    maintainability: float
    volumes: dict[int, float]
    """By the line of each `def`."""


def python_figures(text: str) -> PythonFigures | None:
    """None for code that the running Python cannot parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
            volumes = {node.lineno: _volume(node) for node in functions}
            return PythonFigures(_volume(tree), round(mi_visit(text, multi=True), 1), volumes)
    except (SyntaxError, ValueError, RecursionError):
        return None


def _volume(node: ast.AST) -> float:
    return round(float(h_visit_ast(node).total.volume), 1)
