"""The path aliases in `tsconfig.json` and `jsconfig.json`."""

from posixpath import dirname, join, normpath
from typing import Any

from msgspec import Struct

from slopscan.facts.repository import Repository


class Aliases(Struct):
    paths: dict[str, list[str]] = {}
    """Each pattern, with what it stands for from the root of the repository."""
    base: str | None = None
    is_readable: bool = True
    has_merged_roots: bool = False

    def expand(self, module: str) -> list[str]:
        """Where the patterns that name a prefix send an import."""
        found = []
        for pattern, targets in self.paths.items():
            prefix, star, suffix = pattern.partition("*")
            if module == pattern or (star and prefix and module.startswith(prefix) and module.endswith(suffix)):
                middle = module[len(prefix) : len(module) - len(suffix)]
                found += [normpath(target.replace("*", middle)) for target in targets]
        return found

    def fallbacks(self, module: str) -> list[str]:
        """Where any bare import is looked for before the installed packages."""
        patterns = [*self.paths.get("*", ()), *([] if self.base is None else [join(self.base, "*")])]
        return [normpath(pattern.replace("*", module)) for pattern in patterns]


def read_aliases(repo: Repository, path: str) -> Aliases:
    try:
        chain = _chain(repo, path)
        bases = [normpath(join(folder, options["baseUrl"])) for folder, options in chain if "baseUrl" in options]
        folder, paths = next(((folder, options["paths"]) for folder, options in chain if "paths" in options), ("", {}))
        start = bases[0] if bases else folder
        expanded = {
            pattern: [join(start, one).replace(join(start, "${configDir}"), dirname(path) or ".") for one in targets]
            for pattern, targets in paths.items()
        }
    except (ValueError, TypeError, AttributeError, RecursionError):
        return Aliases(is_readable=False)
    return Aliases(expanded, next(iter(bases), None), has_merged_roots=any("rootDirs" in one for _, one in chain))


def _chain(repo: Repository, path: str) -> list[tuple[str, dict[str, Any]]]:
    """The folder and compiler options of a file and of those it extends, the one that wins first."""
    import jsonc  # type: ignore[import-untyped]

    chain, pending, seen = [], [path], {path}
    while pending:
        current = pending.pop()
        config = jsonc.loads(repo.read(current) or "")
        chain.append((dirname(current), config.get("compilerOptions") or {}))
        extends = config.get("extends") or []
        for name in [extends] if isinstance(extends, str) else extends:
            base = normpath(join(dirname(current), name))
            fresh = {base, f"{base}.json"} & repo.paths - seen
            pending += fresh
            seen |= fresh
    return chain
