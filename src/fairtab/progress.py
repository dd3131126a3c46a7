"""Shows how far a run has got, on standard error: bars at a terminal, plain lines elsewhere."""

import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

Item = TypeVar("Item")

QUIET_SECONDS = 10

_bars: Any = None


def printable(text: str) -> str:
    """A label must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


class Steps:
    """Steps can overlap. The one that is named has run longest, since that is the one being waited for."""

    def __init__(self, show: Callable[["Steps"], None] = lambda _: None) -> None:
        self.started, self._show = 0, show
        self._running: list[str] = []

    @property
    def longest(self) -> str:
        return "".join(self._running[:1])

    def start(self, name: str = "") -> None:
        self.started += 1
        self._running.append(name)
        self._show(self)

    def end(self, name: str) -> None:
        with suppress(ValueError):
            self._running.remove(name)
        self._show(self)


@contextmanager
def _lines(title: str, total: int | None) -> Iterator[Steps]:
    """A line at the start, and one every ten seconds that says how far it is."""
    so_far, is_over = Steps(), threading.Event()

    def keep_saying() -> None:
        seconds = 0.0
        while not is_over.wait(QUIET_SECONDS):
            seconds += QUIET_SECONDS
            step = f", step {so_far.started} of {total} {so_far.longest}".rstrip() if so_far.started else ""
            say(f"  {title}: {seconds:g} s{step}")

    say(f"{title} ...")
    threading.Thread(target=keep_saying, daemon=True).start()
    try:
        yield so_far
    finally:
        is_over.set()


@contextmanager
def steps(title: str, total: int | None = None) -> Iterator[Steps]:
    global _bars
    if not sys.stderr.isatty():
        with _lines(title, total) as so_far:
            yield so_far
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description:<32}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    is_outermost = _bars is None
    bars = _bars = _bars or Progress(*columns, console=Console(stderr=True), refresh_per_second=4)
    bars.start()
    task = bars.add_task(title, total=total)
    try:
        yield Steps(lambda now: bars.update(task, completed=now.started, description=f"{title} {now.longest}"[:32]))
        bars.update(task, description=title, total=total or 1, completed=total or 1)
    finally:
        if is_outermost:
            bars.stop()
            _bars = None


def track(items: Iterable[Item], title: str, total: int) -> Iterator[Item]:
    with steps(title, total) as so_far:
        for done, item in enumerate(items, 1):
            so_far.start()
            if not sys.stderr.isatty():
                say(f"  {title}: [{'#' * done}{'.' * (total - done)}] {done}/{total}")
            yield item
