"""Python imports this as it starts. The environment says what it is to do."""
import os
import sys


def report_and_exit(kind, error, trace) -> None:
    """Gives a program that ends by an uncaught error an exit status of its own."""
    sys.__excepthook__(kind, error, trace)
    sys.exit(121)


if "GAVEL_MARK_UNCAUGHT" in os.environ:
    sys.excepthook = report_and_exit

if "GAVEL_FORK" in os.environ and sys.version_info >= (3, 14):
    # The default is now a server, which needs a socket. set_start_method would keep the program from choosing.
    import multiprocessing.context

    multiprocessing.context._default_context._default_context = multiprocessing.get_context("fork")
