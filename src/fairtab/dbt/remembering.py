"""On each start, dbt parses and compiles the same macros and derives the same JSON schemas: a quarter of a run."""

import copyreg
import io
import json
import marshal
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment
from jinja2.bccache import Bucket

from fairtab.resources import ROOT
from fairtab.template_cache import template_cache

MAKERS = ("dbt-core", "dbt-common", "dbt-adapters", "jinja2", "mashumaro")

_known: dict[tuple[str, ...], Any] = {}
_kept: dict[tuple[str, ...], bytes] = {}


@cache
def _shipped_text() -> str:
    """Only what comes of this is kept on disk, because any other template may hold a user's text."""
    import dbt.include

    folders = [ROOT / "dbt_project", *map(Path, dbt.include.__path__)]
    return "".join(path.read_text(encoding="utf-8") for folder in folders for path in folder.rglob("*.sql"))


def _remembered(
    key: tuple[str, ...], make: Callable[[], Any], dump: Callable[[Any], bytes] | None, load: Callable[[bytes], Any]
) -> Any:
    if key not in _known:
        _known[key] = load(_kept[key]) if key in _kept else make()
        if dump and key not in _kept:
            _kept[key] = dump(_known[key])
    return _known[key]


def _pickled_tree(tree: Any) -> bytes:
    """Each node points to its environment, which is made anew."""
    from dbt_common.clients.jinja import get_environment

    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.dispatch_table = copyreg.dispatch_table | {type(tree.environment): lambda _: (get_environment, ())}
    pickler.dump(tree)
    return file.getvalue()


def _wrap_jinja(name: str, dump: Callable[[Any], bytes], load: Callable[[bytes], Any]) -> None:
    from dbt_common.clients.jinja import MacroFuzzEnvironment

    method = getattr(MacroFuzzEnvironment, name)

    def wrapped(environment: Environment, source: Any, *arguments: Any, **options: Any) -> Any:
        if not isinstance(source, str) or any(arguments) or options:
            return method(environment, source, *arguments, **options)
        key = (name, type(environment).__name__, source)
        is_new = key not in _known and key not in _kept
        may_keep = is_new and type(environment) is MacroFuzzEnvironment and source in _shipped_text()
        return _remembered(key, lambda: method(environment, source, *arguments), dump if may_keep else None, load)

    setattr(MacroFuzzEnvironment, name, wrapped)


def _wrap_schemas() -> None:
    from dbt_common.dataclass_schema import dbtClassMixin

    method = dbtClassMixin.json_schema.__func__

    def wrapped(cls: type) -> Any:
        is_of_adapter = cls.__module__.startswith("dbt.adapters.")
        dump = None if is_of_adapter else lambda schema: json.dumps(schema, default=str).encode()
        return _remembered(("schema", cls.__module__, cls.__qualname__), lambda: method(cls), dump, json.loads)

    dbtClassMixin.json_schema = classmethod(wrapped)


@cache
def _start() -> Bucket | None:
    _wrap_jinja("_parse", _pickled_tree, pickle.loads)
    _wrap_jinja("compile", marshal.dumps, marshal.loads)
    _wrap_schemas()
    if not (disk := template_cache()):
        return None
    # A bucket holds whatever marshal can write.
    bucket = disk.get_bucket(Environment(), " ".join(map(version, MAKERS)), None, "")
    _kept.update(bucket.code or {})  # type: ignore[arg-type]
    return bucket


@contextmanager
def remembering() -> Iterator[None]:
    bucket, count = _start(), len(_kept)
    yield
    if bucket and len(_kept) > count and (disk := template_cache()):
        bucket.code = _kept  # type: ignore[assignment]
        with suppress(OSError):
            disk.set_bucket(bucket)
