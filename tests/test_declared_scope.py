"""Which files `.scope.json` declares, and in which scopes."""

import json

import pytest

from slopscan.engine.scope import resolve_scope


def declared(repo, content, **options):
    repo.commit({"cart.py": "RATE = 1\n"}).write({".scope.json": content})
    return resolve_scope(root=repo.root, **options).declared


def test_files_that_a_hook_added_are_not_declared(repo):
    assert declared(repo, '{"files": ["cart.py", "mail.py"], "undeclared": ["mail.py"]}') == ("cart.py",)


def test_a_byte_order_mark_and_an_absolute_path_are_understood(repo):
    content = json.dumps({"files": [str(repo.root / "cart.py")]}).encode("utf-8-sig")
    assert declared(repo, content) == ("cart.py",)


@pytest.mark.parametrize("content", ["", "{", "[]", '{"files": "cart.py"}', '{"files": [1, null, " "]}', b"\xff\xfe{"])
def test_a_malformed_file_declares_nothing(repo, content):
    assert declared(repo, content) == ()


@pytest.mark.parametrize("options", [{"staged": True}, {"base": "HEAD"}, {"everything": True}])
def test_only_the_working_tree_has_declared_files(repo, options):
    assert declared(repo, '{"files": ["cart.py"]}', **options) == ()
