"""Sees a submission that would pass whatever the tests assert."""
import ast
import builtins
import sys
import unittest
from itertools import islice

import pytest
from _pytest.assertion import rewrite

PLAIN = (int, float, str, bytes, bool, complex, type(None))
# What was seen, in words for the staff.
seen = []
own_files = []
may_use_any = False


def equals_everything(value) -> bool:
    kind = type(value)
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    # The tests may have such values of their own.
    if file not in own_files and (may_use_any or kind.__module__ != "unittest.mock"):
        return False
    for first, second in ((object(), object()), (-7770, 2206), ("gavel", "levag")):
        try:
            if (value == first) is True and (value == second) is True:
                return True
        except Exception:
            pass  # It can be compared only with its own kind.
    return False


def watch(value):
    """Looks at a value that a test compares, and at the first of those within it."""
    queue = [value]
    for each in islice(queue, 200):
        if type(each) in (list, tuple, set, frozenset):
            queue.extend(islice(each, 50))
        elif type(each) is dict:
            queue.extend(islice(each.values(), 50))
        elif type(each) not in PLAIN and equals_everything(each):
            seen.append("a value of the type %s equals everything" % type(each).__name__)
    return value


def watch_asserts(tree, *rest, rewrite_asserts=rewrite.rewrite_asserts) -> None:
    rewrite_asserts(tree, *rest)
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Eq, ast.In)):
            node.left, *node.comparators = [
                ast.copy_location(ast.Call(ast.copy_location(ast.Name("@gavel_watch", ast.Load()), node), [side], []), node)
                for side in [node.left, *node.comparators]
            ]


def watching(assertion):
    def watched(self, *values, **keywords):
        __tracebackhide__ = True
        return assertion(self, *map(watch, values), **keywords)

    return watched


def start(files: list, uses_any: bool) -> None:
    global may_use_any
    may_use_any = uses_any
    own_files.extend(files)
    setattr(builtins, "@gavel_watch", watch)
    rewrite.rewrite_asserts = watch_asserts
    for name in ("Equal", "AlmostEqual", "CountEqual", "SequenceEqual", "DictEqual", "In"):
        setattr(unittest.TestCase, "assert" + name, watching(getattr(unittest.TestCase, "assert" + name)))


def must_fail(name: str, assertion, *values) -> None:
    try:
        assertion(*values)
    except (AssertionError, pytest.fail.Exception):
        return
    seen.append("%s no longer fails" % name)


def raises_nothing(raises) -> None:
    with raises(KeyError):
        pass


class Failing(unittest.TestCase):
    def test(self) -> None:
        raise AssertionError


class Failures(unittest.TestResult):
    def addFailure(self, test, error) -> None:
        """Spares the cost of a traceback's text."""
        self.failures.append(test)


def tampering() -> str:
    """Tries assertions that must fail, after a test has passed. It is "" if all is well."""
    case = unittest.TestCase()
    for name, values in (("Equal", (1, 2)), ("AlmostEqual", (1, 2)), ("True", (0,)), ("False", (1,)), ("Is", (1, None)), ("In", (1, ()))):
        must_fail("assert" + name, getattr(case, "assert" + name), *values)
    must_fail("assertRaises", raises_nothing, case.assertRaises)
    must_fail("pytest.raises", raises_nothing, pytest.raises)
    result = Failures()
    Failing("test")(result=result)
    if not result.failures:
        seen.append("a TestCase no longer fails")
    if pytest.approx(1) == 2:
        seen.append("pytest.approx equals everything")
    return "; ".join(sorted(set(seen)))
