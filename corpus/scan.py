"""Fetches the packages, scans each, and prints its findings per 1,000 lines."""

import argparse
from collections import Counter

import slopscan
from corpus.packages import packages
from slopscan.findings import Level


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--select", action="append", default=[], metavar="RULE")


def run(arguments: argparse.Namespace) -> int:
    totals: dict[str, Counter[str]] = {"mature": Counter(), "agent": Counter()}
    failures = 0
    print(f"{'':<24}{'lines':>10}{'errors':>10}{'warnings':>10}{'hints':>10}")
    for package in packages(arguments.packages, arguments.held_out):
        result = slopscan.scan(root=package.fetch(), all=True, select=arguments.select)
        counts = Counter({"lines": result.summary.lines}) + Counter(one.level.value for one in result.findings)
        totals[package.kind] += counts
        _print_row(package.name, counts)
        for file in (file for file in result.skipped if file.failed):
            failures += 1
            print(f"  failed on {file.path}: {file.reason}")
    for kind, counts in totals.items():
        _print_row(f"all {kind}", counts)
    return failures > 0


def _print_row(name: str, counts: Counter[str]) -> None:
    if counts["lines"]:
        rates = "".join(f"{1000 * counts[level] / counts['lines']:>10.2f}" for level in Level)
        print(f"{name:<24}{counts['lines']:>10,}{rates}")
