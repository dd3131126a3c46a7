"""A second process for Great Expectations, regressions and Matplotlib, whose imports then overlap dbt's."""

import gc
import multiprocessing
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import ParamSpec, TypeVar

from fairtab.resources import find_models_ml
from fairtab.workspace import clear_abandoned

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

FOR_CHECKS = ("fairtab.checks.suites",)
FOR_RUNS = ("models_ml.regression.regressions", "models_ml.mitigation.frontier", "fairtab.report.charts")

_executor: ProcessPoolExecutor | None = None


def collect_seldom() -> None:
    """Imports make millions of objects that last, and by default the collector keeps walking them."""
    gc.set_threshold(200_000, 20, 100)


def _prepare() -> None:
    """Ctrl-C is the parent's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Libraries warn of their own futures while they are imported, which is nothing a user can act on.
    warnings.simplefilter("ignore")
    collect_seldom()
    find_models_ml()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Only a parent that was killed leaves this process running. Its locks go a moment after it."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    time.sleep(0.2)
    clear_abandoned()
    os._exit(0)


def follow_parent() -> None:
    """For a worker of joblib's, which would print a traceback at Ctrl-C, and outlive a parent that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def _load(module: str) -> None:
    import_module(module)


@contextmanager
def worker(*, is_for_run: bool) -> Iterator[None]:
    global _executor
    others = multiprocessing.active_children()
    _executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare)
    for module in FOR_CHECKS + (FOR_RUNS if is_for_run else ()):
        _executor.submit(_load, module)
    own = [each for each in multiprocessing.active_children() if each not in others]
    try:
        yield
    finally:
        # It holds nothing of value, and may be in the middle of a slow import.
        for process in own:
            process.kill()
        _executor.shutdown()
        _executor = None


def start(
    function: Callable[Arguments, Result], *arguments: Arguments.args, **options: Arguments.kwargs
) -> Callable[[], Result]:
    """Returns a function that gives the result. Without a worker, as under plain `dbt run`, that does the work."""
    work = partial(function, *arguments, **options)
    return _executor.submit(work).result if _executor else work
