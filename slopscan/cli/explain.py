import argparse
import sys

from slopscan.report.reference import explain, overview


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("topics", nargs="*", metavar="RULE|ITEM", help="a rule's name, or an item's number")


def run(arguments: argparse.Namespace) -> int:
    text = "\n".join(map(explain, arguments.topics)) or overview()
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(text))
    else:
        sys.stdout.write(text)
    return 0
