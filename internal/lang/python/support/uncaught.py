"""Gives a program that ends by an uncaught error an exit status of its own. Python imports this as it starts."""
import sys


def report_and_exit(kind, error, trace) -> None:
    sys.__excepthook__(kind, error, trace)
    sys.exit(121)


sys.excepthook = report_and_exit
