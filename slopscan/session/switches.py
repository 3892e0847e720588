import os


def is_on(switch: str) -> bool:
    """Each part of the hooks can be switched off by a variable, and all of them by `HOOKS_ENFORCE=0`."""
    values = (os.environ.get(name, "").strip().lower() for name in (switch, "HOOKS_ENFORCE"))
    return not any(value in ("0", "false", "off", "no") for value in values)
