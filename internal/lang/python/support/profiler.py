"""Runs a program, and samples its stack on a timer of CPU time."""
import builtins
import faulthandler
import os
import re
import runpy
import signal
import sys

FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')
OWN_INPUT, OWN_PRINT = input, print


# These two give the built-in functions a frame, so that print(sum(a)) can be told apart.
def gavel_input(*args):
    return OWN_INPUT(*args)


def gavel_print(*args, **options):
    return OWN_PRINT(*args, **options)


def report(stack):
    callee = place = ""
    for file, line, function in FRAME.findall(stack):
        if "/program/src/" in file:
            place = file + ":" + line
            break
        callee = function
    os.write(2, ("\ngavel-sample\t%s\t%s\n" % (callee, place)).encode())


def report_dumps(number, frame):
    try:
        dumped = os.read(dumps, 1 << 20).decode(errors="replace")
    except BlockingIOError:
        return
    for stack in dumped.split("most recent call first")[1:]:
        report(stack)


# A handler in Python runs only at the next call or loop, and would blame that line. faulthandler dumps at once.
dumps, sink = os.pipe2(os.O_NONBLOCK)
signal.signal(signal.SIGPROF, report_dumps)
faulthandler.register(signal.SIGPROF, sink, all_threads=False, chain=True)
builtins.input, builtins.print = gavel_input, gavel_print
del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
signal.setitimer(signal.ITIMER_PROF, 0.01, 0.01)
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
finally:
    signal.setitimer(signal.ITIMER_PROF, 0)
