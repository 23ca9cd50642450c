"""Has IPython translate a cell, and run its magics. What those say is not the program's output."""
import linecache
import sys
from contextlib import redirect_stdout

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config


class Shell(InteractiveShell):
    def system(self, command: str) -> None:
        """A line for the shell is skipped."""

    def getoutput(self, command: str, split: bool = True, depth: int = 0):
        try:
            return super().getoutput(command, split, depth + 1)
        except OSError:
            # The problem allows no processes.
            return SList() if split else ""

    def enable_matplotlib(self, gui=None) -> tuple:
        return "inline", "agg"

    def run_line_magic(self, name: str, line: str, _stack_depth: int = 1):
        try:
            with redirect_stdout(sys.stdout if name in ("run", "time") else sys.stderr):
                return super().run_line_magic(name, line, _stack_depth + 1)
        except UsageError as error:
            print(error, file=sys.stderr)

    def run_cell_magic(self, name: str, line: str, cell: str):
        with redirect_stdout(sys.stderr):
            return super().run_cell_magic(name, line, cell)

    def showtraceback(self, *args, **keywords) -> None:
        raise sys.exc_info()[1]


def translate(cell: str, name: str, names: dict) -> str:
    if not Shell.initialized():
        before = dict(names)
        config = Config(HistoryManager={"enabled": False})
        Shell.instance(config=config, user_module=sys.modules.get(names["__name__"]), user_ns=names, ipython_dir=".ipython")
        # IPython's own versions of these would refuse standard input, or never exit.
        for builtin in ("open", "exit", "quit"):
            names.pop(builtin, None)
        names.update(before)
        # As in Jupyter, a module that a cell has written can be imported.
        sys.path.append("")
    linecache.cache[name] = (len(cell), None, cell.splitlines(keepends=True), name)
    sys.path_importer_cache.clear()
    return Shell.instance().transform_cell(cell)
