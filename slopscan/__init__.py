"""Finds slop in code. `scan`, its result types and `ScanError` are the public API; nothing else is."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from slopscan.engine.api import scan
    from slopscan.errors import ScanError
    from slopscan.findings import Finding, Level, Location, Result, Skipped, Summary

__version__ = "0.1.0"
__all__ = ["Finding", "Level", "Location", "Result", "ScanError", "Skipped", "Summary", "scan"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that commands which never scan do not pay for the engine.
    if name not in __all__:
        raise AttributeError(f"module 'slopscan' has no attribute {name!r}")
    home = {"scan": "engine.api", "ScanError": "errors"}.get(name, "findings")
    return getattr(import_module(f"slopscan.{home}"), name)
