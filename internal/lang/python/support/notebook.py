"""Runs a notebook as a program. As with Jupyter's "Run All", the first error ends it."""
import os
import sys

import gavel_load

SETTINGS = {}
PATH = os.path.join(gavel_load.ROOT, SETTINGS["start"])
sys.path[0], sys.argv[0] = os.path.dirname(PATH), PATH
# A module that nothing holds may lose its globals.
sys.modules["gavel_start"] = sys.modules["__main__"]
sys.modules["__main__"] = type(sys)("__main__")
gavel_load.is_strict = True
gavel_load.load(PATH, vars(sys.modules["__main__"]))
