import json

RULES = ("--all", "--hints", "--select", "restating-comment,banner", "--format", "json")
LINE = "# " + "-" * 20 + "\n\n"
NARRATED = (
    "def main(cart):\n    # Get the total\n    total = cart.total()\n\n    # Return the total\n    return total\n"
)


def test_fix_removes_every_place_of_a_gathered_finding(repo):
    repo.write({"a.py": f"{LINE}A = 1\n\n{LINE}{NARRATED}"})
    found = json.loads(repo.run(*RULES).stdout)["findings"]
    assert [(one["rule"], len(one["related"]), one["fixable"]) for one in found] == [
        ("banner", 1, True),
        ("restating-comment", 1, True),
    ]
    assert json.loads(repo.run(*RULES, "--fix").stdout)["findings"] == []
    assert "#" not in (repo.root / "a.py").read_text()
