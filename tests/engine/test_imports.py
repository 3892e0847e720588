"""Import resolution where a fixture cannot show it: manifest formats, encodings, and rules acting together."""

import pytest

RULES = ["phantom-import", "broken-caller", "unused-dependency", "stale-version"]
MANIFESTS = {
    "pyproject.toml": '[tool.poetry]\nname = "shop"\n[tool.poetry.dependencies]\npython = "^3.11"\nPyYAML = "^6"\n',
    "setup.cfg": "[options]\ninstall_requires =\n    PyYAML>=6\n",
    "setup.py": 'NEEDS = ["PyYAML>=6"]\nsetup(name="shop", install_requires=NEEDS)\n',
    "Pipfile": '[packages]\npyyaml = "*"\n',
    "requirements/base.txt": "PyYAML==6.0 \\\n    --hash=sha256:00\n",
}


@pytest.mark.parametrize("name", MANIFESTS)
def test_each_python_manifest_is_read(repo, name):
    repo.write({name: MANIFESTS[name], "shop.py": "import yaml\nimport invented\n"})
    assert repo.found(all=True, select=RULES) == [("phantom-import", "shop.py", 2)]


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"requirements.txt": "requests\n".encode("utf-16")},
        {"pyproject.toml": "[project"},
        {"pyproject.toml": "project = 3"},
        {"setup.py": 'setup(name="shop", install_requires=read())'},
        {"requirements.txt": "", "uv.lock": '[[package]]\nname = "invented"\n'},
    ],
)
def test_a_package_is_not_judged_without_a_sure_list(repo, files):
    result = repo.write({**files, "shop.py": "import invented\n"}).scan(all=True, select=RULES)
    assert (result.findings, [one for one in result.skipped if one.failed]) == ((), [])


def test_a_file_that_git_ignores_is_not_missing(repo):
    repo.write({".gitignore": "secrets.ts\n", "app.ts": 'import "./secrets";\nimport "./absent";\n'})
    assert repo.found(all=True, select=RULES) == [("phantom-import", "app.ts", 2)]


def test_one_break_is_one_finding_even_in_an_edited_importer(repo):
    repo.commit({"money.ts": "export const cents = 1;\n", "app.ts": 'import { cents } from "./money";\n'})
    repo.write({"money.ts": None, "app.ts": 'import { cents } from "./money";\nuse(cents);\n'})
    assert repo.found(select=RULES) == [("broken-caller", "app.ts", 1)]


def test_a_removed_dependency_is_found_in_an_untouched_file(repo):
    repo.commit({"requirements.txt": "requests\narrow\n", "shop.py": "import requests\nimport arrow\n"})
    assert repo.write({"requirements.txt": "requests\n"}).found(select=RULES) == [("phantom-import", "shop.py", 2)]


def test_removing_the_last_import_orphans_the_dependency(repo):
    repo.commit({"requirements.txt": "tqdm\narrow\n", "shop.py": "import arrow\n"})
    assert repo.write({"shop.py": "x = 1\n"}).found(select=RULES) == [("unused-dependency", "requirements.txt", 2)]


def test_a_version_bump_makes_an_untouched_literal_stale(repo):
    repo.commit({"package.json": '{"name": "shop", "version": "1.0.0"}', "cli.js": 'program.version("1.0.0");\n'})
    repo.write({"package.json": '{"name": "shop", "version": "1.1.0"}'})
    assert repo.found(select=RULES) == [("stale-version", "cli.js", 1)]


def test_a_linked_module_is_not_missing(repo):
    repo.write({"shared/money.ts": "export const cents = 1;\n", "web/app.ts": 'import "./shared/money";\n'})
    (repo.root / "web/shared").symlink_to("../shared")
    assert repo.found(all=True, select=RULES) == []


def test_a_malformed_manifest_is_named_only_where_it_matters(repo):
    files = {"web/package.json": '{"dependencies": {"a": "1",}}', "web/a.js": 'require("b");\n', "c.py": "x = 1\n"}
    assert "line 1 column" in repo.write(files).skipped(all=True)["web/package.json"]
    assert repo.commit().write({"c.py": "x = 2\n"}).skipped() == {}
