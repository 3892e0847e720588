import random
import re

import pytest
from markdown_it import MarkdownIt

from slopscan.findings import Level, Skipped
from tests.report.made_up import MARKUP, finding

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
GITHUB_ACTS_ON = re.compile(r"@\w|#\d|://|www\.\w|:[a-z]+:|\$")
"""Mentions, references, bare links, emoji and mathematics, which CommonMark leaves as text."""
FRAGMENTS = [*"` `` ``` \\ * ** _ ~~ < > <b> [ ] ( ) ](x) ! | &lt; @me #1 :tada: $ www. a x:// . 's".split(), " ", " "]


def inline_tokens(markdown):
    return [
        child for token in PARSER.parse(markdown) for child in token.children or () if child.markup or child.content
    ]


def assert_only_text(markdown):
    """The only markup is the report's own: code, and the bold level and `Fix:`."""
    tokens = inline_tokens(markdown)
    styled = [token.type for token in tokens if token.type not in ("text", "code_inline")]
    assert styled == ["strong_open", "strong_close"] * 2, markdown
    assert not any(GITHUB_ACTS_ON.search(token.content) for token in tokens if token.type == "text"), markdown


def test_a_report_has_a_verdict_a_table_and_the_findings(render):
    findings = [finding(message="`total` repeats `sum` (b.py:3)."), finding(level=Level.HINT)]
    assert render("markdown", findings, [Skipped("app.min.js", "minified")]).split("\n\n") == [
        "## slopscan",
        "1 warning in all files (3 files, 2,000 lines). --hints shows 1 hint.",
        "| Item | Errors | Warnings |\n|---|--:|--:|\n| 2. Duplication | 0 | 1 |",
        "### Findings",
        "- **warning** `a.py:1` identical-branches: `total` repeats `sum` (b.py:3). **Fix:** Drop it.",
        "### Files that were not judged",
        "- Skipped as minified: app.min.js.\n",
    ]


@pytest.mark.parametrize("name", [MARKUP, "__init__.py", "`a`", "a\n# b", "www.example.invalid", "a\\"])
def test_a_name_stays_text(render, name):
    markdown = render("markdown", [finding(path=name, message=f"See `{name}` ({name}).")], [Skipped(name, name)])
    assert_only_text(markdown)
    assert name.replace("\n", r"\n") + ":1" in [token.content for token in inline_tokens(markdown)]


def test_no_mixture_of_markup_gets_through(render):
    chance = random.Random(0)
    texts = ["".join(chance.choices(FRAGMENTS, k=chance.randint(1, 9))) for _ in range(3000)]
    for start in range(0, len(texts), 150):
        findings = [finding(path=text, message=text, remedy=text) for text in texts[start : start + 150]]
        entries = render("markdown", findings).split("### Findings\n\n")[1].splitlines()
        assert len(entries) == len(findings)
        for entry in entries:
            assert_only_text(entry)


def test_it_fits_a_comment_and_keeps_what_is_worst(render):
    skipped = [Skipped(f"{number}.py", "larger than 2 MB") for number in range(3000)]
    failed = Skipped("z.py", "its parser crashed", failed=True)
    markdown = render("markdown", [finding()] * 5000 + [finding(level=Level.ERROR)], [*skipped, failed])
    assert len(markdown) <= 65_536
    assert "### Findings\n\n- **error**" in markdown
    assert "Not fully scanned: z.py" in markdown
    assert f"Left out for length: {5000 - markdown.count('**warning**'):,} more findings." in markdown
