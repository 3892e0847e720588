"""Finds every rule, and works out which ones a scan runs."""

import pkgutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from threading import Thread
from typing import Any

import slopscan.rules
from slopscan.errors import ScanError, suggestion
from slopscan.rules.rule import Rule
from slopscan.settings import Settings


@cache
def all_rules() -> dict[str, Rule[Any]]:
    """By name, in the order of the checklist."""
    found: set[Rule[Any]] = set()
    for module in pkgutil.walk_packages(slopscan.rules.__path__, "slopscan.rules."):
        found.update(value for value in vars(import_module(module.name)).values() if isinstance(value, Rule))
    return {rule.name: rule for rule in sorted(found, key=lambda rule: (rule.item, rule.level.rank, rule.name))}


@contextmanager
def loading_rules() -> Iterator[None]:
    """Imports the rules while the block waits for git. The thread has ended before any worker is forked."""
    loader = Thread(target=all_rules)
    loader.start()
    try:
        yield
    finally:
        loader.join()


def named(selectors: Iterable[str | int], where: str) -> set[str]:
    """The rules that rule names and item numbers stand for."""
    names = set()
    for selector in map(str, selectors):
        matches = {name for name, rule in all_rules().items() if selector in (name, str(rule.item))}
        if not matches:
            hint = suggestion(selector, all_rules()) or " `slopscan explain` lists them."
            raise ScanError(f"{where}: there is no rule or item `{selector}`.{hint}")
        names |= matches
    return names


def chosen(settings: Settings, select: Iterable[str | int], ignore: Iterable[str | int]) -> set[str]:
    """A selection given for one scan replaces both lists in the settings."""
    configured = (named(settings.select, "setting `select`") or set(all_rules())) - named(
        settings.ignore, "setting `ignore`"
    )
    names = (named(select, "--select") or configured) - named(ignore, "--ignore")
    if not names:
        raise ScanError("Every selected rule is also ignored, so there is nothing to run.")
    return names


def check_names(settings: Settings) -> Settings:
    """Raises unless every rule that the settings name exists."""
    chosen(settings, (), ())
    thresholds(settings)
    return settings


def thresholds(settings: Settings) -> dict[str, int]:
    """The defaults under the settings. Also checks the rule names in `levels`."""
    defaults = {name: rule.threshold for name, rule in all_rules().items() if rule.threshold is not None}
    for name in settings.levels.keys() - all_rules().keys():
        raise ScanError(f"setting `levels`: there is no rule `{name}`.{suggestion(name, all_rules())}")
    for name in settings.thresholds.keys() - defaults.keys():
        raise ScanError(f"setting `thresholds`: `{name}` has none. These do: {', '.join(defaults)}.")
    return defaults | settings.thresholds
