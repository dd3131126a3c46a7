"""Renders the dbt project's Jinja without dbt, as dbt would for a host project on DuckDB."""

import json
import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from types import SimpleNamespace
from typing import Any, NoReturn

from jinja2 import DictLoader, Environment

from fairtab.errors import UsageError
from fairtab.resources import PACKAGE
from fairtab.template_cache import template_cache

MACRO = re.compile(r"(?s)\{% macro (\w+)(\(.*?endmacro %\})")


class _Returned(Exception):
    """How dbt's `return` leaves a macro."""


@cache
def _macros() -> dict[str, str]:
    """Each alone and under another name, so that its calls of the others pass through `call`."""
    texts = (path.read_text(encoding="utf-8") for path in PACKAGE.parent.glob("**/macros/**/*.sql"))
    return {name: f"{{% macro called{rest}" for text in texts for name, rest in MACRO.findall(text)}


@cache
def _models() -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in PACKAGE.parent.glob("**/models/**/*.sql")}


def _raise(kind: type[Exception], value: Any) -> NoReturn:
    raise kind(value)


class Templates:
    def __init__(self, audit: Mapping[str, Any], columns_of: Callable[[str], Any] | None = None, **more: Any) -> None:
        """`audit` is vars.fairtab.audit. Models also need dbt's `ref`, `run_query` and `load_relation`."""
        self._environment = Environment(
            loader=DictLoader(_macros() | _models()),
            extensions=["jinja2.ext.do"],
            bytecode_cache=template_cache(),
            auto_reload=False,
        )
        self._environment.globals |= {name: partial(self.call, name) for name in _macros()} | {
            "project_name": "host",
            "execute": True,
            "target": SimpleNamespace(type="duckdb"),
            "modules": SimpleNamespace(re=re),
            "var": {"audit": audit}.get,
            "fromjson": json.loads,
            "return": partial(_raise, _Returned),
            "exceptions": SimpleNamespace(raise_compiler_error=partial(_raise, UsageError)),
            "adapter": SimpleNamespace(
                dispatch=lambda name, _: partial(self.call, f"default__{name}"), get_columns_in_relation=columns_of
            ),
            **more,
        }

    def call(self, macro: str, *arguments: Any, **options: Any) -> Any:
        try:
            return vars(self._environment.get_template(macro).module)["called"](*arguments, **options)
        except _Returned as returned:
            return returned.args[0]

    def render(self, text: str, **values: Any) -> str:
        return self._environment.from_string(text).render(**values)

    def model(self, name: str) -> tuple[str, str]:
        """Its SQL, and whether it is a table, a view or, for this audit, nothing."""
        config: dict[str, Any] = {"materialized": "table", "enabled": True}

        def configure(**given: Any) -> str:
            config.update(given)
            return "" if config["enabled"] else _raise(_Returned, None)

        try:
            return self._environment.get_template(f"{name}.sql").render(config=configure), config["materialized"]
        except _Returned:
            return "", ""
