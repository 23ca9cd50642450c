"""Imports a submission's modules so that what is unfinished in them costs only the tests that need it."""
import sys
from importlib.machinery import PathFinder, SourceFileLoader

import pytest

import gavel_load

modules = []


class Missing:
    """Stands for a name that a file of tests imports, and that the submission lacks. No test can catch its failure."""

    def __init__(self, name: str) -> None:
        self.__dict__["gavel_name"] = name

    def fail(self, *args, **keywords):
        pytest.fail("the submission does not define " + self.gavel_name, pytrace=False)

    def __getattr__(self, name: str):
        # pytest looks for its own marks on all that a file holds.
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return Missing(self.gavel_name)

    __call__ = __eq__ = __bool__ = __iter__ = __getitem__ = __len__ = fail
    __hash__ = object.__hash__


def stand_in(name: str) -> Missing:
    # Only an import by name gets one, and not a test that asks whether the name is there.
    frame = sys._getframe(1)
    if name.startswith("_") or name not in frame.f_code.co_names or frame.f_globals in map(vars, modules):
        raise AttributeError(name)
    return Missing(name)


class Loader(SourceFileLoader):
    def exec_module(self, module) -> None:
        gavel_load.load(self.path, module.__dict__)
        # In a package, a name that is missing may be a module that is yet to be imported.
        if not hasattr(module, "__path__") and not gavel_load.is_strict:
            module.__dict__.setdefault("__getattr__", stand_in)
        modules.append(module)


class Finder:
    """Gives the submission's files that loader."""

    def __init__(self, paths: list) -> None:
        self.paths = paths

    def find_spec(self, name: str, path=None, target=None):
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin in self.paths:
            spec.loader = Loader(name, spec.origin)
        return spec


def end_collection() -> None:
    for module in modules:
        if module.__dict__.get("__getattr__") is stand_in:
            del module.__getattr__


def missing_for(item) -> str:
    """The first name that a test's own code uses, and that the submission lacks."""
    function = getattr(item, "function", None)
    for name in getattr(getattr(function, "__code__", None), "co_names", ()):
        if isinstance(function.__globals__.get(name), Missing):
            return name
    return ""
