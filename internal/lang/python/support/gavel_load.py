"""Runs a submission's file for the sake of what it defines."""
import sys

# What the statements at the top of the files have raised.
errors = []


def first_line(statement) -> int:
    return min(each.lineno for each in [statement, *getattr(statement, "decorator_list", ())])


def load(path: str, names: dict) -> None:
    """A statement that fails, exits or waits for input is passed over, so it costs only what needs it."""
    with open(path, "rb") as file:
        source = file.read()
    code = compile(source, path, "exec", dont_inherit=True)
    only_tree, lazy_annotations = 0x400, code.co_flags & 0x1000000
    while True:
        try:
            exec(code, names)
            return
        except BaseException as error:
            trace = error.__traceback__.tb_next
            errors.append(error.with_traceback(trace))
            if not isinstance(error, (SystemExit, EOFError)):
                sys.__excepthook__(type(error), error, trace)
        tree = compile(source, path, "exec", only_tree, dont_inherit=True)
        tree.body = [each for each in tree.body if first_line(each) > trace.tb_lineno]
        if not tree.body:
            return
        code = compile(tree, path, "exec", lazy_annotations, dont_inherit=True)
