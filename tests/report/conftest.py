import pytest

from slopscan.engine.scope import resolve_scope
from slopscan.findings import Result, Summary
from slopscan.report.formats import FORMATS
from slopscan.report.report import Report


@pytest.fixture
def render(repo):
    """Formats findings that a test made up, as if a scan of the scratch repository had given them."""

    def rendered(form, findings=(), skipped=(), *, hints=False):
        result = Result(summary=Summary(3, 2000, "all files"), findings=tuple(findings), skipped=tuple(skipped))
        return FORMATS[form](Report(result, hints, resolve_scope(root=repo.root, everything=True)))

    return rendered
