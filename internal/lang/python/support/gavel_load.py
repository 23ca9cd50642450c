"""Runs a submission's file for the sake of what it defines."""
import _ast
import builtins
import os
import sys

# Each notebook's cells: a name, a first line, a number of lines, and the text for IPython if it needs that.
SETTINGS = {}
HERE = os.path.dirname(os.path.abspath(__file__))
ROOT = os.path.join(os.path.dirname(HERE), "src")
# What the statements at the top of the files have raised. If is_strict, the first is not caught.
errors = []
is_strict = False
is_loading = False
event_loop = None
IS_COROUTINE, LAZY_ANNOTATIONS = 0x80, 0x1000000


def first_line(statement) -> int:
    return min(each.lineno for each in [statement, *getattr(statement, "decorator_list", ())])


class InputEnded(BaseException):
    """Ends a statement that keeps asking for input."""


class InputWatch:
    """Counts the reads that find no input. After many, it is true, and no handler of the submission's catches an error."""

    def __init__(self) -> None:
        self.empty_reads = 0

    def __bool__(self) -> bool:
        return self.empty_reads > 100

    def counting(self, readline):
        def counted(*size):
            line = readline(*size)
            self.empty_reads += is_loading and not line
            if self:
                raise InputEnded
            return line

        return counted


input_watch = InputWatch()
setattr(builtins, "@gavel_input_ended", input_watch)


def guard_handlers(node) -> None:
    """Starts each handler with a raise for when input has ended, since a bare except would catch InputEnded too."""
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, field, ()):
            guard_handlers(child)
    if isinstance(node, _ast.ExceptHandler):
        at = {name: getattr(node, name) for name in node._attributes}
        node.body.insert(0, _ast.If(_ast.Name("@gavel_input_ended", _ast.Load(), **at), [_ast.Raise(None, None, **at)], [], **at))


def pass_over(error: BaseException, trace) -> None:
    input_watch.empty_reads = 0
    if isinstance(error, InputEnded):
        error = EOFError("EOF when reading a line")
    elif is_strict:
        raise error
    errors.append(error.with_traceback(trace))
    if not isinstance(error, (SystemExit, EOFError)):
        sys.__excepthook__(type(error), error, trace)


def execute(code, names: dict) -> None:
    global event_loop
    if not code.co_flags & IS_COROUTINE:
        return exec(code, names)
    import asyncio

    event_loop = event_loop or asyncio.new_event_loop()
    event_loop.run_until_complete(eval(code, names))


def run(source: bytes, path: str, names: dict, flags: int = 0) -> None:
    """A statement that fails, exits or waits for input is passed over, so it costs only what needs it."""
    if type(names.get("annotations")).__name__ == "_Feature":
        flags |= LAZY_ANNOTATIONS
    may_ask_again = is_loading and b"except" in source and (b"input" in source or b"stdin" in source)

    def compile_after(line: int):
        tree = compile(source, path, "exec", flags | _ast.PyCF_ONLY_AST, dont_inherit=True)
        tree.body = [each for each in tree.body if first_line(each) > line]
        if may_ask_again:
            guard_handlers(tree)
        return compile(tree, path, "exec", flags, dont_inherit=True)

    try:
        code = compile_after(0) if may_ask_again else compile(source, path, "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        return pass_over(error, None)
    flags |= code.co_flags & LAZY_ANNOTATIONS
    while True:
        try:
            return execute(code, names)
        except BaseException as error:
            trace = error.__traceback__
            while trace and trace.tb_frame.f_code is not code:
                trace = trace.tb_next
            pass_over(error, trace)
        if not trace:
            return
        code = compile_after(trace.tb_lineno)


def run_file(path: str, names: dict) -> None:
    with open(path, "rb") as file:
        source = file.read()
    cells = SETTINGS.get(os.path.relpath(path, ROOT))
    if not cells:
        return run(source, path, names)
    lines = source.splitlines(keepends=True)
    flags = getattr(_ast, "PyCF_ALLOW_TOP_LEVEL_AWAIT", 0)
    for name, first, count, for_ipython in cells:
        if for_ipython:
            sys.path.append(HERE)
            from gavel_ipython import translate
            sys.path.remove(HERE)
            run(translate(for_ipython, name, names).encode(), name, names, flags)
        elif count:
            run(b"\n" * (first - 1) + b"".join(lines[first - 1:first - 1 + count]), path, names, flags)


def load(path: str, names: dict) -> None:
    global is_loading
    stdin = sys.stdin
    # A test may have put its own input there.
    if is_strict or is_loading or stdin is not sys.__stdin__:
        return run_file(path, names)
    is_loading, stdin.readline = True, input_watch.counting(stdin.readline)
    try:
        run_file(path, names)
    finally:
        is_loading, input_watch.empty_reads = False, 0
        del stdin.readline
