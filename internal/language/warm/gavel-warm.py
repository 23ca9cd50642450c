"""Runs a script once for each request, each time in a fork of this interpreter."""
import atexit
import gc
import os
import sys


def status_of(code: object) -> int:
    if code is None or isinstance(code, int):
        return (code or 0) & 255
    print(code, file=sys.stderr)
    return 1


def run(code: object, module: object) -> int:
    """Does what the interpreter does for a script, but for taking itself apart."""
    status = 0
    try:
        exec(code, module.__dict__)
    except SystemExit as leaving:
        status = status_of(leaving.code)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    for stream in sys.stdout, sys.__stdout__, sys.stderr:
        if not getattr(stream, "closed", True):
            stream.flush()
    # This closes the files that the script left open.
    module.__dict__.clear()
    return status


def serve(requests: int, imports: list) -> None:
    replies = requests + 1
    script = sys.argv[0]
    sys.path[0] = os.path.dirname(script)
    for name in imports:
        try:
            __import__(name)
        except Exception:
            pass  # The script will meet the same error.
    with open(script, "rb") as source:
        code = compile(source.read(), script, "exec")
    module = type(sys)("__main__")
    module.__file__ = script
    sys.modules["gavel_warm"] = sys.modules["__main__"]
    sys.modules["__main__"] = module
    # A collection in a fork would copy every page that holds an object.
    if hasattr(gc, "freeze"):
        gc.freeze()
    os.write(replies, bytes(2))
    while os.read(requests, 1):
        child = os.fork()
        if child == 0:
            # Only PyPy's own way out flushes the files that a script has left open.
            leave = sys.exit if sys.implementation.name == "pypy" else os._exit
            leave(run(code, module))
        _, ending, usage = os.wait4(child, 0)
        if not os.WIFEXITED(ending):
            return
        milliseconds = int(1000 * (usage.ru_utime + usage.ru_stime))
        os.write(replies, bytes([os.WEXITSTATUS(ending), min(milliseconds, 255)]))


first_descriptor, names = sys.argv[1:3]
del sys.argv[:3]
serve(int(first_descriptor), names.split())
