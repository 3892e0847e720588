"""The checklist and the rules as Markdown, for `slopscan explain` and for the docs."""

import re
from typing import Any

from slopscan.rules.catalogue import all_rules, named
from slopscan.rules.change import Change
from slopscan.rules.checklist import Item, items
from slopscan.rules.rule import EVERY_LANGUAGE, Rule


def explain(topic: str) -> str:
    if topic.isdecimal() and int(topic) in items():
        item = items()[int(topic)]
        listing = "".join(f"- `{rule.name}` ({_standing(rule)}): {rule.summary}\n" for rule in _rules_of(item))
        return f"# {item.number}. {item.title}\n\n{item.text}\n\n## Rules\n\n{listing}"
    (name,) = named([topic], "explain")
    return _rule_page(all_rules()[name])


def overview() -> str:
    lines = ["# The checklist", ""]
    for item in items().values():
        names = ", ".join(f"`{rule.name}`" for rule in _rules_of(item))
        lines.append(f"{item.number}. **{item.title}.** {item.question} ({names})")
    return "\n".join([*lines, "", "`slopscan explain RULE` or `slopscan explain NUMBER` tells more.", ""])


def rule_reference() -> str:
    """The page `docs/rules.md`."""
    pages = [
        "# Rules\n\nWritten by `python -m slopscan.report.reference` from `checklist/` and the rules' docstrings.\n"
    ]
    for item in items().values():
        pages.append(f"## {item.number}. {item.title}\n\n{item.text}\n")
        for rule in _rules_of(item):
            page = re.sub(r"^## (.*)", r"**\1**\n", _rule_page(rule), flags=re.MULTILINE)
            pages.append(f"##{page}")
    return "\n".join(pages)


def language_table() -> str:
    """The page `docs/rules-by-language.md`."""
    languages = list(dict.fromkeys(name for rule in all_rules().values() for name in rule.languages))
    rows = [["Rule", *languages], ["---"] * (len(languages) + 1)]
    for name, rule in all_rules().items():
        rows.append([f"`{name}`", *("✓" if language in rule.languages else "" for language in languages)])
    introduction = (
        "# Rules by language\n\nWritten by `python -m slopscan.report.reference`. Each mark is backed by a fixture with"
        " a hit and a near miss.\n`javascript` includes TypeScript, JSX and script blocks. A rule with no mark reads"
        " paths or manifests, not code.\n\n"
    )
    return introduction + "".join(f"| {' | '.join(row)} |\n" for row in rows)


GENERATED_PAGES = {"docs/rules.md": rule_reference, "docs/rules-by-language.md": language_table}


def _rules_of(item: Item) -> list[Rule[Any]]:
    return [rule for rule in all_rules().values() if rule.item == item.number]


def _standing(rule: Rule[Any]) -> str:
    return f"{rule.level}, on a change only" if rule.subject is Change else rule.level


def _rule_page(rule: Rule[Any]) -> str:
    languages = "all" if set(EVERY_LANGUAGE.split()) <= set(rule.languages) else ", ".join(rule.languages) or "any"
    threshold = f" Threshold: {rule.threshold}." if rule.threshold else ""
    return f"# {rule.name}\n\nItem {rule.item}, {_standing(rule)}. Languages: {languages}.{threshold}\n\n{rule.doc}\n"


if __name__ == "__main__":
    from pathlib import Path

    for page, render in GENERATED_PAGES.items():
        Path(page).write_text(render(), encoding="utf-8", newline="\n")
