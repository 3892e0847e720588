"""Adds up the measurements of functions and files."""

import math
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import asdict

from slopscan.density.figures import FIGURES, FunctionFigures
from slopscan.density.halstead import python_figures
from slopscan.engine.changes import Side
from slopscan.engine.judging import judge
from slopscan.engine.run import Options, skipped_files, with_facts
from slopscan.engine.scope import Scope
from slopscan.facts.repository import Repository
from slopscan.findings import Location, Skipped
from slopscan.rules.catalogue import all_rules

_ERODED_ABOVE = 10
_CLONE_RULES = {"duplicate-function", "near-duplicate", "duplicate-block", "duplicate-helper", "duplicate-type"}
_PADDING_RULES = {
    *("identical-branches", "pass-through", "verbose-idiom", "useless-rethrow", "impossible-guard", "guard-chain"),
    *("needless-promise", "lookup-chain", "unused-shim", "unused-import", "unreachable", "repeated-import"),
}
"""Rules whose findings span code that a shorter form would replace."""


class Shares(Struct, kw_only=True):
    source_lines: int
    density: float
    duplication: float
    verbosity: float
    erosion: float
    cyclomatic: int
    """Of a function, or of the worst function in a file or repository. So are the next two."""
    cognitive: int
    nesting: int


class FunctionMetrics(Shares, kw_only=True):
    name: str
    line: int
    halstead_volume: float | None


class FileMetrics(Shares, kw_only=True):
    path: str
    halstead_volume: float | None
    maintainability: float | None
    functions: list[FunctionMetrics]


class Metrics(Shares, kw_only=True):
    schema: int = 1
    files: list[FileMetrics]
    skipped: list[Skipped]


class _Sample(Struct):
    """What the figures of some stretch of code are computed from."""

    functions: list[FunctionFigures]
    lines: int
    cloned: int
    verbose: int

    def shares(self) -> Shares:
        functions = self.functions
        masses = [(one.cyclomatic, one.cyclomatic * math.sqrt(one.source_lines)) for one in functions]
        eroded = sum(mass for cyclomatic, mass in masses if cyclomatic > _ERODED_ABOVE)
        statements = sum(one.statements for one in functions)
        return Shares(
            source_lines=self.lines,
            density=_share(sum(one.work for one in functions), statements) if statements else 1,
            duplication=_share(self.cloned, self.lines),
            verbosity=_share(self.verbose, self.lines),
            erosion=_share(eroded, sum(mass for _, mass in masses)),
            cyclomatic=max((one.cyclomatic for one in functions), default=0),
            cognitive=max((one.cognitive for one in functions), default=0),
            nesting=max((one.nesting for one in functions), default=0),
        )


def measure(scope: Scope, options: Options) -> Metrics:
    return with_facts(scope, options, lambda sides: _measure(scope, sides[0]))


def _measure(scope: Scope, side: Side) -> Metrics:
    repo = side[0]
    verdict = judge(repo, (_CLONE_RULES | _PADDING_RULES) & all_rules().keys())
    cloned = _lines(member.at for _, family in verdict.families for member in family.members)
    padded = _lines(one.at for one in verdict.claims)
    repo.tree.preload(path for path in repo.focus if path.endswith(".py"))
    measured = [_measure_file(repo, path, cloned[path], padded[path]) for path in repo.focus if repo.of(FIGURES, path)]
    samples = [sample for _, sample in measured]
    whole = _Sample(
        [function for sample in samples for function in sample.functions],
        sum(sample.lines for sample in samples),
        sum(sample.cloned for sample in samples),
        sum(sample.verbose for sample in samples),
    )
    skipped = sorted({*skipped_files(scope, side), *verdict.failures})
    return Metrics(**asdict(whole.shares()), files=[file for file, _ in measured], skipped=skipped)


def _measure_file(repo: Repository, path: str, cloned: set[int], padded: set[int]) -> tuple[FileMetrics, _Sample]:
    (figures,) = repo.of(FIGURES, path)
    source = set(figures.source_lines)
    cloned, verbose = cloned & source, (cloned | padded) & source
    python = python_figures(repo.read(path) or "") if path.endswith(".py") else None
    functions = []
    for one in figures.functions:
        span = range(one.line, one.end_line + 1)
        sample = _Sample([one], one.source_lines, len(cloned.intersection(span)), len(verbose.intersection(span)))
        volume = python.volumes.get(one.line) if python else None
        functions.append(
            FunctionMetrics(**asdict(sample.shares()), name=one.name, line=one.line, halstead_volume=volume)
        )
    sample = _Sample(figures.functions, len(source), len(cloned), len(verbose))
    volume, index = (python.volume, python.maintainability) if python else (None, None)
    shares = asdict(sample.shares())
    return FileMetrics(**shares, path=path, halstead_volume=volume, maintainability=index, functions=functions), sample


def _lines(places: Iterable[Location]) -> dict[str, set[int]]:
    lines: dict[str, set[int]] = defaultdict(set)
    for at in places:
        lines[at.path].update(range(at.line, at.end_line + 1))
    return lines


def _share(part: float, whole: float) -> float:
    return round(part / whole, 4) if whole else 0
