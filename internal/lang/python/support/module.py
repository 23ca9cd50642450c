"""Runs a start that belongs to a package, as python -m would."""
import os
import sys
from importlib.machinery import ModuleSpec

SETTINGS = {}
ROOT = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "src")
NAMELESS = "submission"


class OwnFolderFinder:
    """Takes the submission's own folder for a package that is nowhere else."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        if name != NAMELESS and name not in SETTINGS["package_names"]:
            return None
        initial = os.path.join(ROOT, "__init__.py")
        if os.path.exists(initial):
            from importlib.util import spec_from_file_location
            return spec_from_file_location(name, initial, submodule_search_locations=[ROOT])
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [ROOT]
        return spec


def start() -> None:
    path = os.path.join(ROOT, SETTINGS["start"])
    folders = SETTINGS["start"].split("/")[:-1]
    sys.path[:1] = [os.path.join(ROOT, *folders[:depth]) for depth in range(len(folders), -1, -1)]
    sys.meta_path.append(OwnFolderFinder)
    sys.argv[0] = path
    # A module that nothing holds may lose its globals.
    sys.modules["gavel_start"] = sys.modules["__main__"]
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = path
    module.__package__ = ".".join(folders) or NAMELESS
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    exec(code, module.__dict__)


start()
