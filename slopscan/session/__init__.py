"""What slopscan does while an agent works, whatever the host."""

import sys

OWN_COMMAND = (sys.executable, "-E", "-P", "-m", "slopscan")
"""Starts this slopscan again. The flags keep the working folder and PYTHONPATH, so any repository, off its path."""
KEPT_PYTHONPATH = "SLOPSCAN_PYTHONPATH"
"""A project's stop hook starts with PYTHONPATH empty. A goal's judge may need it, so it is passed under this name."""
