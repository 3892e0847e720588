"""Prints each rule's precision on its labelled sample, as a Markdown table."""

import argparse
from collections import Counter

from corpus.labels import read_labels
from corpus.packages import packages
from corpus.sample import SAMPLE_SIZE, shuffled_findings
from slopscan.findings import Level


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "A level's overall figure weights each rule by how many findings it has."


def run(arguments: argparse.Namespace) -> int:
    labels = read_labels()
    totals: dict[Level, Counter[str]] = {level: Counter() for level in Level}
    expected_true = dict.fromkeys(Level, 0.0)
    print("| Rule | Level | Findings | Labelled | True |\n|---|---|--:|--:|--:|")
    for (rule, level), drawn in shuffled_findings(packages(arguments.packages, arguments.held_out)).items():
        if verdicts := [labels[one.place] for one in drawn[:SAMPLE_SIZE] if one.place in labels]:
            print(f"| `{rule}` | {level} | {len(drawn):,} | {len(verdicts)} | {sum(verdicts)} |")
            totals[level].update(findings=len(drawn), labelled=len(verdicts), true=sum(verdicts))
            expected_true[level] += len(drawn) * sum(verdicts) / len(verdicts)
    for level, total in totals.items():
        if total["labelled"]:
            share = expected_true[level] / total["findings"]
            sample = f"{total['true']} of the {total['labelled']} labelled"
            print(f"\n{level}: {share:.1%} of {total['findings']:,} findings; {sample}")
    return 0
