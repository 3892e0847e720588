"""What slopscan does while an agent works, whatever the host."""

import sys

RUN_MODULE = (sys.executable, "-E", "-P", "-m")
"""The flags keep the working folder and PYTHONPATH, and so the scanned repository, off the import path."""
KEPT_PYTHONPATH = "SLOPSCAN_PYTHONPATH"
"""A project's stop hook starts with PYTHONPATH empty. A goal's judge may need it, so it is passed under this name."""
