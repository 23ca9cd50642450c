"""Runs a submission's file for the sake of what it defines."""
import os
import sys

# Each notebook's cells: a name, a first line, a number of lines, and the text for IPython if it needs that.
SETTINGS = {}
HERE = os.path.dirname(os.path.abspath(__file__))
ROOT = os.path.join(os.path.dirname(HERE), "src")
# What the statements at the top of the files have raised. If is_strict, the first is not caught.
errors = []
is_strict = False


def first_line(statement) -> int:
    return min(each.lineno for each in [statement, *getattr(statement, "decorator_list", ())])


def pass_over(error: BaseException, trace) -> None:
    if is_strict:
        raise error
    errors.append(error.with_traceback(trace))
    if not isinstance(error, (SystemExit, EOFError)):
        sys.__excepthook__(type(error), error, trace)


def run(source, path: str, names: dict) -> None:
    """A statement that fails, exits or waits for input is passed over, so it costs only what needs it."""
    only_tree, lazy_annotations = 0x400, 0x1000000 * ("_Feature" == type(names.get("annotations")).__name__)
    try:
        code = compile(source, path, "exec", lazy_annotations, dont_inherit=True)
    except SyntaxError as error:
        return pass_over(error, None)
    lazy_annotations = code.co_flags & 0x1000000
    while True:
        try:
            return exec(code, names)
        except BaseException as error:
            trace = error.__traceback__.tb_next
            pass_over(error, trace)
        tree = compile(source, path, "exec", only_tree, dont_inherit=True)
        tree.body = [each for each in tree.body if first_line(each) > trace.tb_lineno]
        code = compile(tree, path, "exec", lazy_annotations, dont_inherit=True)


def load(path: str, names: dict) -> None:
    with open(path, "rb") as file:
        source = file.read()
    cells = SETTINGS.get(os.path.relpath(path, ROOT))
    if not cells:
        return run(source, path, names)
    lines = source.splitlines(keepends=True)
    for name, first, count, for_ipython in cells:
        if for_ipython:
            sys.path.append(HERE)
            from gavel_ipython import translate
            sys.path.remove(HERE)
            run(translate(for_ipython, name, names), name, names)
        elif count:
            run(b"\n" * (first - 1) + b"".join(lines[first - 1:first - 1 + count]), path, names)
