"""Lists the staff's tests, or runs some of them with pytest.

A test sees the same whether it runs alone or in a batch: pytest has started, and has collected that test's file and
no other. In a batch a fork is made for each file, and from that one for each test.
"""
import os
import sys

SETTINGS = {}
ROOT = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "src")
TESTS = os.path.join(ROOT, SETTINGS["folder"])
# pytest would load this as it starts, and some builds of it complain that there is no terminal.
sys.modules["readline"] = None

import contextlib
import gc
import random
import resource
import shutil
import threading
import time
import warnings
from importlib.machinery import PathFinder
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

import gavel_load
import gavel_unfinished
import gavel_watch

del sys.path[0]
OWN_FILES = [os.path.join(ROOT, name) for name in SETTINGS["own_files"]]


def send(kind, test, text=""):
    fields = [field.replace("\0", "") + "\0" for field in (kind, test, text[:8000])]
    os.write(3, "".join(fields).encode("utf-8", "replace"))


def finish(status):
    """Ends at once, so that no thread or exit handler of the submission's has a say."""
    for stream in (sys.__stdout__, sys.__stderr__):
        try:
            stream.flush()
        except (OSError, ValueError):
            pass
    os._exit(status)


class LoneFile:
    """Gives a submission of one file the name that the tests import, whatever an LMS has renamed it to."""

    def __init__(self, module):
        self.module = module

    def find_spec(self, name, path=None, target=None):
        if name != self.module:
            return None
        file = os.path.join(ROOT, SETTINGS["lone"])
        return spec_from_file_location(name, file, loader=gavel_unfinished.Loader(name, file))


class SearchPath(list):
    """Keeps the student's folder last, though pytest and many tests would put it first."""

    def insert(self, index, folder):
        if os.path.abspath(folder) != ROOT:
            super().insert(index, folder)


def set_search_path(is_listing):
    """A module is the suite's, else an installed one, and only then the student's."""
    hidden = [name for name in SETTINGS["own"] if name in SETTINGS["imports"] and find_spec(name)]
    sys.path = SearchPath([TESTS] + sys.path + [ROOT, os.path.join(ROOT, "src")])
    missing = [name for name in SETTINGS["imports"] if name not in sys.modules and not find_spec(name)]
    if SETTINGS["lone"] and len(missing) == 1:
        sys.meta_path.append(LoneFile(missing[0]))
    # The solver's mistakes must show.
    gavel_load.is_strict = is_listing
    sys.meta_path.insert(sys.meta_path.index(PathFinder), gavel_unfinished.Finder(OWN_FILES))
    return hidden


def name_of(item):
    return item.nodeid.replace("\t", " ").replace("\n", " ")


class Lister:
    """Reports the tests of a plain run."""

    def __init__(self):
        self.kinds = {}

    def pytest_configure(self):
        del sys.modules["readline"]

    def pytest_collectreport(self, report):
        if report.failed:
            send("error", "", report.longreprtext)
        elif report.skipped:
            self.kinds[name_of(report)] = "skip"

    def pytest_runtest_logreport(self, report):
        is_off = report.skipped or hasattr(report, "wasxfail") or self.kinds.get(name_of(report)) == "skip"
        self.kinds[name_of(report)] = "skip" if is_off else "test"

    def pytest_sessionfinish(self):
        for name, kind in self.kinds.items():
            send(kind, name, SETTINGS["folder"] + "/" + name.split("::")[0])
        finish(0)


def working_files():
    found = {}
    for folder, folders, files in os.walk("."):
        found.update((os.path.join(folder, name), None) for name in folders)
        for name in files:
            path = os.path.join(folder, name)
            status = os.lstat(path)
            found[path] = (status.st_size, status.st_mtime_ns, status.st_ino)
    return found


def restore_working_files(before):
    """Removes what a test made. If it changed what was there, the batch ends."""
    for path in sorted(working_files().keys() - before.keys(), reverse=True):
        (shutil.rmtree if os.path.isdir(path) else os.remove)(path)
    if working_files() != before:
        finish(1)


def has_started_a_process():
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss > 0
    return True


def open_descriptors():
    """The sandbox allows no more than are tried here."""
    found = []
    for descriptor in range(256):
        with contextlib.suppress(OSError):
            os.fstat(descriptor)
            found.append(descriptor)
    return found


class Driver:
    def __init__(self, requests):
        self.requests = requests
        self.is_batch = len(requests) > 1
        self.reports = []
        self.raised = None
        self.collection_errors = []
        # The CPU time of the processes that this one was forked from.
        self.inherited_time = 0.0

    def apart(self, work, *args):
        """Does some work in a fork, if this is a batch, and reports whether that ended well."""
        if not self.is_batch:
            work(*args)
            return True
        before = working_files()
        chance = random.getstate()
        spent = self.inherited_time + time.process_time()
        child = os.fork()
        if child == 0:
            status = 1
            try:
                self.inherited_time = spent
                # A fork draws a new seed, and the tests may have set one.
                random.setstate(chance)
                work(*args)
                status = 0
            finally:
                finish(status)
        status = os.waitpid(child, 0)[1]
        restore_working_files(before)
        return status == 0

    def may_differ_alone(self):
        """Only a batch is always allowed to start processes."""
        return self.is_batch and not SETTINGS["processes"] and has_started_a_process()

    def collect(self, session, paths):
        try:
            return list(session.perform_collect(paths))
        except pytest.UsageError:
            return []

    def run_file(self, session, file, requests):
        self.mark("file")
        was_open = open_descriptors()
        items = {name_of(item): item for item in self.collect(session, [os.path.join(ROOT, file)])}
        gavel_unfinished.end_collection()
        # A fork would lose the threads, and share its place in an open file with the next.
        if self.may_differ_alone() or (self.is_batch and (threading.active_count() > 1 or open_descriptors() != was_open)):
            return
        for token, name in requests:
            send("start", name)
            # The id of a parameter may come from the submission's own values. All of that test's must then pass.
            base = name.partition("[")[0] + "["
            chosen = [items[name]] if name in items else [item for other, item in items.items() if other.startswith(base)]
            self.mark("test " + name)
            if self.apart(self.run_test, name, chosen, token):
                self.mark("end")

    def mark(self, heading):
        """Divides what a batch prints."""
        for descriptor in (1, 2) if self.is_batch else ():
            os.write(descriptor, ("#gavel# " + heading + "\n").encode("utf-8", "replace"))

    def run_test(self, name, items, token):
        if not items:
            return send("error", name, "\n".join(self.collection_errors))
        missing = gavel_unfinished.missing_for(items[0])
        if missing:
            return send("error", name, "NameError: the submission does not define " + missing)
        for item in items:
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        failures = [each.longreprtext for each in self.reports if each.failed]
        millis = 1000 * (self.inherited_time + time.process_time())
        if self.may_differ_alone():
            return
        if failures:
            send("time", name, "%d" % millis)
            is_assertion = self.raised is None or self.raised.errisinstance((AssertionError, pytest.fail.Exception))
            send("fail" if is_assertion else "error", name, "\n".join(failures))
        elif any(each.skipped for each in self.reports) or not any(each.when == "call" for each in self.reports):
            send("skip", name)
        elif gavel_watch.tampering():
            send("tamper", name, gavel_watch.tampering())
        else:
            send("pass", name, "%s %d" % (token, millis))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session):
        del sys.modules["readline"]
        # What pytest has made so far need not be looked through, and so copied, in each fork.
        if hasattr(gc, "freeze"):
            gc.freeze()
        by_file = {}
        for token, name, file in self.requests:
            by_file.setdefault(file, []).append((token, name))
        for file, requests in by_file.items():
            if not self.apart(self.run_file, session, file, requests):
                finish(1)
        finish(0)

    def pytest_collectreport(self, report):
        if report.failed:
            self.collection_errors.append(report.longreprtext)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item):
        """Leaves out pytest's own reporting, since each fork pays for all the code that it touches."""
        phases = runtestprotocol(item, log=False)
        self.reports.extend(phases)
        return True

    def pytest_runtest_logreport(self, report):
        """Only subtests are reported this way."""
        self.reports.append(report)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call):
        # What a unittest raised is only there afterwards.
        yield
        self.raised = self.raised or call.excinfo


def unused_plugins(code):
    """Lists pytest's own plugins that this suite has no use for. Some would add to the cost of every test."""
    unused = ["cacheprovider", "faulthandler", "stepwise", "junitxml", "doctest", "pastebin", "setuponly", "setupplan"]
    if b"caplog" not in code and b"log_" not in code:
        unused.append("logging")
    if b"filterwarnings" not in code and b"addopts" not in code:
        unused += ["warnings", "unraisableexception", "threadexception"]
    return unused


def main():
    with open(0, encoding="utf-8", newline="\n", closefd=False) as stdin:
        requests = [line.rstrip("\n").split("\t") for line in stdin]
    hidden = set_search_path(not requests)
    code = b"".join(path.read_bytes() for pattern in ("*.py", "*.ini") for path in Path(TESTS).rglob(pattern))
    if hidden and not requests:
        send("error", "", "the tests would import Python's own %s, not the submission's; rename it" % hidden[0])
        finish(0)
    warnings.simplefilter("ignore", DeprecationWarning)
    # What else is installed must not change a grade. The suite's conftest.py can still name a plugin.
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    configuration = os.path.join(TESTS, "pytest.ini")
    options = ["-c", configuration if os.path.exists(configuration) else os.devnull]
    options += ["--rootdir", TESTS, "--confcutdir", TESTS, "--basetemp", os.path.abspath(".pytest")]
    options += ["--capture=no", "--tb=short", "--color=no"]
    for plugin in unused_plugins(code):
        options += ["-p", "no:" + plugin]
    if b"python_files" not in code:
        # unittest finds testMedian.py too.
        options += ["-o", "python_files=test*.py *_test.py"]
    if requests:
        gavel_watch.start(OWN_FILES, b"ANY" in code)
    plugin = Driver(requests) if requests else Lister()
    finish(int(pytest.main(options + [TESTS], plugins=[plugin, Silence()])) or 1)


class Silence:
    """Keeps pytest's progress out of what the submission prints."""

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config):
        config.get_terminal_writer()._file = open(os.devnull, "w", encoding="utf-8")


main()
