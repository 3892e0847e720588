import argparse
import sys

from corpus import benchmark, cases, diff, hosts, plant, precision, radon_check, replay, sample, scan
from slopscan.errors import ScanError

_COMMANDS = {
    "scan": scan,
    "benchmark": benchmark,
    "diff": diff,
    "sample": sample,
    "precision": precision,
    "replay": replay,
    "cases": cases,
    "plant": plant,
    "radon": radon_check,
    "hosts": hosts,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m corpus", description="Measures slopscan on real packages.")
    commands = parser.add_subparsers(required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.add_argument("packages", nargs="*", metavar="PACKAGE", help="names from packages.toml")
        command.add_argument("--held-out", action="store_true", help="use the packages that are set aside")
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    arguments = parser.parse_args()
    try:
        return int(arguments.run(arguments))
    except ScanError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    sys.exit(main())
