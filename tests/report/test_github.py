from slopscan.findings import Level, Skipped
from tests.report.made_up import HOSTILE_FILES, finding
from tests.samples import TWO_WAYS


def test_a_finding_is_an_annotation(render):
    assert render("github", [finding(line=4, column=9)]).splitlines() == [
        "::warning file=a.py,line=4,col=9,title=slopscan identical-branches::a.py:4: It repeats. Drop it.",
        "1 warning in all files (3 files, 2,000 lines).",
    ]


def test_failures_come_first_and_hints_last(render):
    findings = [finding(level=level) for level in reversed(Level)]
    lines = render("github", findings, [Skipped("b.py", "its parser crashed", failed=True)], hints=True).splitlines()
    assert lines[0] == "::error title=slopscan::Not fully scanned: b.py: its parser crashed."
    assert [line.split()[0] for line in lines[1:-1]] == ["::error", "::warning", "::notice"]


def test_a_name_cannot_end_its_property_or_its_line(render):
    line, _ = render("github", [finding(path="a,line=9::%0A\r\n.py", message="100%0A.")]).splitlines()
    properties, message = line.removeprefix("::warning ").split("::", 1)
    assert properties.split(",")[:2] == [r"file=a%2Cline=9%3A%3A%250A\r\n.py", "line=1"]
    assert message.endswith("100%250A. Drop it.")


def test_scanned_names_issue_no_command(repo):
    lines = repo.write(HOSTILE_FILES).run("--all", "--format=github", "--select=2").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["::error", "::warning", "Skipped", "1"]
    assert "##[" not in lines[2]


def test_paths_start_at_the_repository_whatever_the_root(repo):
    output = repo.write({"shop/a.py": TWO_WAYS}).run("--all", "--format=github", "--root=shop").stdout
    assert output.startswith("::warning file=shop/a.py,")


def test_a_scan_of_nothing_is_annotated(repo):
    assert repo.run("--all", "--format=github").stdout.startswith("::notice title=slopscan::No source files")
