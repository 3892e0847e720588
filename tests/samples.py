"""Small pieces of code that many tests put into a repository."""

TWO_WAYS = "rate = 5 if member else 5\n"
"""One `identical-branches` finding."""


def pointless(name="discount", subject="member"):
    """A function with one `identical-branches` finding, on its third line."""
    return f"def {name}({subject}):\n    base = lookup({subject})\n    return base if {subject}.active else base\n"


def parser(name="parse_amount", text="text", extra=""):
    """A function that is long enough to have copies of every kind."""
    return f"""def {name}({text}, scale):
    cleaned = {text}.strip().replace(",", "")
    whole, _, cents = cleaned.partition(".")
    if whole.startswith("-"):
        raise ValueError(cleaned)
    total = int(whole) * scale{extra}
    fraction = cents.ljust(2, "0")[:2]
    audit.record(cleaned, total, fraction)
    return total + int(fraction)
"""


FEW_RULES = ("identical-branches", "duplicate-function", "near-duplicate", "duplicate-block")
"""Keeps a test of the engine independent of the other rules."""
