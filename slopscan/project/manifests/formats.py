"""`package.json`, `go.mod`, `Cargo.toml`, Maven and Gradle files, and the choice of reader for a path."""

import json
import re
import tomllib
from collections.abc import Callable
from functools import partial

from slopscan.patterns import regex
from slopscan.project.manifests import python
from slopscan.project.manifests.model import Dependency, Manifest

Reader = Callable[[str], Manifest]

_REQUIREMENTS = regex(r"(^|/)([^/]*requirements[^/]*|requirements/[^/]+)\.(txt|in|pip)$")
_MAIN_REQUIREMENTS = regex(r"(^|/)requirements([/_-](base|common|main|prod\w*))?\.(txt|in)$")
_NODE_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_GO_MODULE = regex(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_GO_REQUIREMENT = regex(r'^\s*(?:require\s+)?"?([\w.~/-]+)"?\s+v\d\S*[ \t]*(//.*)?$', re.MULTILINE)
_MAVEN = regex(r"<dependency>\s*<groupId>([^<]+)</groupId>\s*<artifactId>([^<]+)<")
_GRADLE = regex(r"""(?:mplementation|api|Only|Processor|kapt)\W+([\w.-]+):([\w.-]+)""")


def format_of(path: str) -> tuple[str, Reader] | None:
    """The language and the reader of a manifest; None for any other file."""
    if "requirements" in path and _REQUIREMENTS.search(path):
        return "python", partial(python.read_requirements, is_main=bool(_MAIN_REQUIREMENTS.search(path)))
    return _FORMATS.get(path.rpartition("/")[2])


def _read_package_json(text: str) -> Manifest:
    data = json.loads(text)
    dependencies = [
        Dependency(name, table == "dependencies", not str(spec).startswith(("workspace:", "file:", "link:")))
        for table in _NODE_TABLES
        for name, spec in (data.get(table) or {}).items()
    ]
    is_primary = any(key in data for key in ("name", "private", "scripts", *_NODE_TABLES))
    return Manifest(str(data.get("name", "")), str(data.get("version", "")), dependencies, is_primary)


def _read_go_mod(text: str) -> Manifest:
    module = _GO_MODULE.search(text)
    if module is None:
        raise ValueError("no module directive")
    direct = {name: "indirect" not in comment for name, comment in _GO_REQUIREMENT.findall(text)}
    return Manifest(module[1], "", [Dependency(name, chosen, chosen) for name, chosen in direct.items()])


def _read_cargo(text: str) -> Manifest:
    data = tomllib.loads(text)
    package = data.get("package", {})
    dependencies = [
        Dependency(name, holder is data and table == "dependencies", not (isinstance(spec, dict) and "path" in spec))
        for holder in (data, data.get("workspace", {}), *data.get("target", {}).values())
        for table in ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies")
        for name, spec in holder.get(table, {}).items()
    ]
    if library := data.get("lib", {}).get("name"):
        dependencies.append(Dependency(str(library), is_chosen=False))
    version = package.get("version")
    return Manifest(
        str(package.get("name", "")), version if isinstance(version, str) else "", dependencies, bool(package)
    )


def _read_jvm(text: str) -> Manifest:
    found = [*_MAVEN.findall(text), *_GRADLE.findall(text)]
    return Manifest(dependencies=[Dependency(f"{group}:{artifact}") for group, artifact in found])


_FORMATS: dict[str, tuple[str, Reader]] = {
    "pyproject.toml": ("python", python.read_pyproject),
    "setup.py": ("python", python.read_setup_py),
    "setup.cfg": ("python", python.read_setup_cfg),
    "Pipfile": ("python", python.read_pipfile),
    "package.json": ("javascript", _read_package_json),
    "go.mod": ("go", _read_go_mod),
    "Cargo.toml": ("rust", _read_cargo),
    **dict.fromkeys(("pom.xml", "build.gradle", "build.gradle.kts"), ("java", _read_jvm)),
}
