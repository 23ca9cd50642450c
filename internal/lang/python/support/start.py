"""Runs the staff's start. A module is the staff's, else an installed one, and only then the student's."""
import os
import sys
from importlib.machinery import PathFinder

SETTINGS = {}
ROOT = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "src")
FOLDERS = [os.path.normpath(os.path.join(ROOT, folder)) for folder in SETTINGS["folders"]]


class StaffFinder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return PathFinder.find_spec(name, FOLDERS[:1]) if name in SETTINGS["staff"] else None


def start() -> None:
    path = os.path.join(ROOT, SETTINGS["start"])
    sys.path[:] = sys.path[1:] + FOLDERS
    sys.meta_path.insert(0, StaffFinder)
    sys.argv[0] = path
    # A module that nothing holds may lose its globals.
    sys.modules["gavel_start"] = sys.modules["__main__"]
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = path
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    exec(code, module.__dict__)


start()
