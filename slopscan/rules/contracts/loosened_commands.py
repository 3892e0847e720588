"""Compares the commands that run checks, in CI, build files and package scripts."""

import re
from collections.abc import Iterator

from slopscan.findings import Location
from slopscan.patterns import regex
from slopscan.rules.change import Change, FileChange, Version

_RUNS_CHECKS = regex(
    r"(^|/)(\.github/workflows/.*\.ya?ml|\.gitlab-ci\.yml|\.circleci/config\.yml|azure-pipelines\.yml|\.travis\.yml"
    r"|bitbucket-pipelines\.yml|Jenkinsfile|\.pre-commit-config\.yaml|lefthook\.yml|\.husky/[\w-]+|\.?ci/[\w.-]+"
    r"|Makefile|[Jj]ustfile|Taskfile\.ya?ml|package\.json|tox\.ini|pytest\.ini|pyproject\.toml|setup\.cfg"
    r"|(ci|tests?|lint|check|verify)[\w-]*\.sh)$"
)
_CHECK = regex(
    r"(?<![\w@.-])(pytest|mypy|pyright|ruff|flake8|pylint|bandit|tox|nox|eslint|biome|oxlint|(vue-)?tsc|jest|vitest|mocha"
    r"|golangci-lint|staticcheck|rubocop|rspec|phpunit|phpstan|swiftlint|shellcheck|ctest|slopscan|playwright test"
    r"|(go|cargo|dotnet|swift|dart|flutter|mix|deno|sbt) (test|vet|clippy|nextest|analyze|credo)"
    r"|(npm|pnpm|yarn|bun|make|just)( run)? (test|lint|type-?check|check|coverage)[\w:-]*"
    r"|(mvnw?|gradlew?)\b.* (test|verify|check|build|package|install))(?![\w.=<>~\[-]|\": \"[\^~\d])"
)
_NOT_A_RUN = regex(r"\s*(#|//|-? ?name:|echo\b|\[)|.*\b(pip3?|pipx|npm|brew|go|cargo|uv tool) (install|i|add)\b")
_ESCAPE = regex(
    r"\|\| *(true\b|:(?!\S)|exit 0|echo\b(?!.*exit))|; *(true|exit 0)\b|^\t@?-(?=\w)|--exit-zero|--passWithNoTests"
    r"|-DskipTests|-Dmaven\.test\.(skip|failure\.ignore)|-D\w+\.skip\b|-x (test|check)\b|--deselect\b|-k ['\"]not "
    r"|--ignore[= ]\S*test_\w+|--issues-exit-code[= ]0|--cap-lints|-A ?(warnings|clippy::all)|--no-cov\b|--noCheck"
    r"|--no-strict-optional|--testPathIgnorePatterns|(?<=\s)--?skip[= ]"
)
_RIGOUR = regex(r"(-D ?|--deny[= ])warnings|--strict(?![\w-])|--gate|--max-warnings|fail-under|-Werror|-race\b")
_LIMIT = regex(r"(fail-under(?:-lines)?|max-warnings)[= ](\d+)")
_TOLERANT_STEP = regex(r"\s*(- )?(continue-on-error: true|allow_failure: true|continueOnError: true|if: \W*false)")


def loosened_commands(change: Change) -> Iterator[tuple[Location, str]]:
    files = [file for file in change.files if any(_RUNS_CHECKS.search(one.path) for one in _versions(file))]
    gained = {tool for file in files for tool in _tools(file.after) - _tools(file.before)}
    for file in files:
        if file.before and file.after:
            yield from _edited(file, file.before, file.after)
            yield from _dropped(file, file.before, file.after, bool(gained) or _gains_step(file))


def _versions(file: FileChange) -> list[Version]:
    return [version for version in (file.before, file.after) if version]


def _tool(line: str) -> str:
    match = None if _NOT_A_RUN.match(line) else _CHECK.search(line)
    return match[0].rpartition(" ")[2] if match else "pytest" if line.startswith("addopts") else ""


def _tools(version: Version | None) -> set[str]:
    return set(map(_tool, version.lines)) - {""} if version else set()


def _edited(file: FileChange, before: Version, after: Version) -> Iterator[tuple[Location, str]]:
    for removed, added in file.hunks:
        old = [before.lines[number - 1] for number in removed]
        for number in added:
            line, at = after.lines[number - 1], Location(after.path, number, number)
            tool = _tool(line)
            was = next((text for text in old if tool and _tool(text) == tool), None)
            if was and (what := _difference(was, line, after.text)):
                yield at, what
            elif _TOLERANT_STEP.match(line) and (check := _old_check(_block(after.lines, number - 1), before)):
                yield at, f"`{line.strip()}` keeps `{check}` from failing the build"


def _difference(was: str, now: str, text: str) -> str:
    if len(list(_ESCAPE.finditer(now))) > len(list(_ESCAPE.finditer(was))):
        *_, escape = _ESCAPE.finditer(now)
        return f"`{escape[0].strip()}` is added to `{was.strip()}`"
    if flag := next((match[0] for match in _RIGOUR.finditer(was) if match[0] not in text), None):
        return f"`{flag}` is removed from `{was.strip()}`"
    limits = dict(_LIMIT.findall(was))
    for name, value in _LIMIT.findall(now):
        rise = int(value) - int(limits.get(name, value))
        if rise > 0 if name == "max-warnings" else rise < 0:
            return f"`{name}` changes from {limits[name]} to {value}"
    return ""


def _block(lines: list[str], index: int) -> list[str]:
    """The lines of the step or job that a key belongs to."""
    depth = len(lines[index]) - len(lines[index].lstrip(" -"))

    def is_inside(line: str) -> bool:
        return not line.strip() or len(line) - len(line.lstrip()) >= depth

    start, stop = index, index + 1
    while start > 0 and is_inside(lines[start]):
        start -= 1
    while stop < len(lines) and is_inside(lines[stop]):
        stop += 1
    return lines[start:stop]


def _old_check(block: list[str], before: Version) -> str:
    """The check that a step or job runs, if it was there before and could fail."""
    heading = next((line for line in block if not _TOLERANT_STEP.match(line)), "")
    old = [line.strip(" -") for line in before.lines]
    starts = [index for index, line in enumerate(old) if line == heading.strip(" -")]
    if not starts or any(_TOLERANT_STEP.match(line) for line in before.lines[starts[0] : starts[0] + len(block)]):
        return ""
    return next((line.strip(" -") for line in block if _tool(line)), "")


def _stands_in(old: str, new: str) -> bool:
    """Whether a command is commented out, or has given way to one that does nothing."""
    key, colon, command = new.partition(":")
    does_nothing = re.fullmatch(r"\W*(echo [^&|;]*|exit 0|true)\W*", command if colon else new)
    return (old.strip() in new and new.lstrip().startswith("#")) or bool(does_nothing and (not colon or key in old))


def _gains_step(file: FileChange) -> bool:
    """Whether the file runs something new, which may do the work of what it no longer runs."""
    added = [file.after.lines[number - 1] for _, lines in file.hunks for number in lines] if file.after else []
    known = {_unversioned(line) for line in file.before.lines} if file.before else set()
    fresh = (line for line in added if line.strip() and _unversioned(line) not in known)
    return any(not re.search(r"^\s*#|\b(echo|exit 0|true)\b", line) for line in fresh)


def _unversioned(line: str) -> str:
    return re.sub(r"@.*|[\d.]+", "", line)


def _dropped(
    file: FileChange, before: Version, after: Version, may_be_replaced: bool
) -> Iterator[tuple[Location, str]]:
    if after.path.endswith((".toml", ".cfg", ".ini")):
        return
    lost = _tools(before) - _tools(after)
    for removed, added in file.hunks:
        for line in (before.lines[number - 1] for number in removed):
            is_stubbed = any(_stands_in(line, after.lines[number - 1]) for number in added)
            is_cut = not may_be_replaced and not after.path.endswith("package.json")
            if (tool := _tool(line)) in lost and (is_stubbed or is_cut):
                lost.remove(tool)
                number = min(added.start, len(after.text.rstrip("\n").split("\n")))
                yield Location(after.path, number, number), f"`{line.strip()}` no longer runs"
