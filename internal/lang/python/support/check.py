"""Reports the first syntax error in the files named, without running any."""
import sys

SETTINGS = {}


def check(path: str) -> None:
    with open(path, "rb") as source:
        text = source.read()
    try:
        compile(text, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        import traceback

        sys.exit("".join(traceback.format_exception_only(type(error), error)).rstrip())


for argument in sys.argv[1:]:
    if argument.partition("/program/src/")[2] not in SETTINGS.get("skipped", ()):
        check(argument)
