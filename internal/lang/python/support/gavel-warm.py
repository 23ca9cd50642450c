"""Runs a script once for each request, in a fork of this interpreter."""
import _signal
import atexit
import gc
import os
import sys
import time

STREAMS = "stdin", "stdout", "stderr"
IS_PYPY = sys.implementation.name == "pypy"


def status_of(code: object) -> int:
    if code is None or isinstance(code, int):
        return (code or 0) & 255
    print(code, file=sys.stderr)
    return 1


def run(code: object) -> int:
    """Does what the interpreter does for a script, but for taking itself apart."""
    module = type(sys)("__main__")
    module.__file__ = code.co_filename
    sys.modules["__main__"] = module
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
        try:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
        except (AttributeError, ValueError):
            # The script has taken it apart. The interpreter minds that only in the streams that are in use.
            if stream in (sys.stdout, sys.stderr):
                status = 120
    # This closes the files that the script left open.
    module.__dict__.clear()
    return status


def reply(replies: int, status: int, seconds: float) -> None:
    os.write(replies, bytes([status, min(int(1000 * seconds), 255)]))


def renew_streams(copies: list) -> None:
    """Opens the standard streams afresh, from copies of their descriptors."""
    for descriptor, name in enumerate(STREAMS):
        first_name = "__" + name + "__"
        first = getattr(sys, first_name)
        # A stream of the script's own closes its descriptor as it goes.
        setattr(sys, name, first)
        os.dup2(copies[descriptor], descriptor)
        mode = "r" if name == "stdin" else "w"
        stream = open(descriptor, mode, encoding=first.encoding, errors=first.errors, newline="\n", closefd=False)
        setattr(sys, name, stream)
        setattr(sys, first_name, stream)


def run_once(code: object, requests: int) -> int:
    is_asked = os.read(requests, 1)
    os.close(requests)
    os.close(requests + 1)
    return run(code) if is_asked else 1


def run_while_clean(code: object, requests: int) -> int:
    """Answers requests in this fork, up to a run that fails or imports a module. It returns that one's status."""
    copies = [os.dup(descriptor) for descriptor in range(len(STREAMS))]
    modules = len(sys.modules)
    while True:
        started = time.process_time()
        status = run(code) if os.read(requests, 1) else 1
        if status != 0 or len(sys.modules) != modules:
            return status
        renew_streams(copies)
        reply(requests + 1, status, time.process_time() - started)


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
    sys.modules["gavel_warm"] = sys.modules["__main__"]
    # Threads can be shut down only once, and only PyPy's own way out flushes the files that a script has left open.
    reuses_forks = "GAVEL_REUSE_FORKS" in os.environ and "threading" not in sys.modules and not IS_PYPY
    answer = run_while_clean if reuses_forks else run_once
    # Linux counts it in KiB, and macOS in bytes.
    most_memory = int(os.environ["GAVEL_WARM_KIB"]) * (1024 if sys.platform == "darwin" else 1)
    leave = sys.exit if IS_PYPY else os._exit
    # A collection in a fork would copy every page that holds an object.
    if hasattr(gc, "freeze"):
        gc.freeze()
    # Each signal would stop this process for the sandbox.
    mask = _signal.pthread_sigmask(_signal.SIG_BLOCK, [_signal.SIGCHLD])
    reply(replies, 0, 0)
    while True:
        # Each fork is made before its request comes, while gavel is busy with the last reply.
        child = os.fork()
        if child == 0:
            _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)
            leave(answer(code, requests))
        _, ending, usage = os.wait4(child, 0)
        if not os.WIFEXITED(ending) or usage.ru_maxrss > most_memory:
            return
        reply(replies, os.WEXITSTATUS(ending), usage.ru_utime + usage.ru_stime)


first_descriptor, names = sys.argv[1:3]
del sys.argv[:3]
serve(int(first_descriptor), names.split())
