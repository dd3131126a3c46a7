"""The Jinja environment of the report and the summary."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from markupsafe import Markup, escape

from fairtab.findings import amounts, changes, harms, headlines, statements, trends, wording
from fairtab.findings.results import Results
from fairtab.report.selection import Shown
from fairtab.template_cache import template_cache

FORMATS = ("count", "percent", "points", "gap", "words", "decimal", "p_value", "score", "measured", "limit", "size")


def plain_environment() -> Environment:
    loader = PackageLoader("fairtab.report")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, lstrip_blocks=True, bytecode_cache=template_cache()
    )
    environment.filters.update({f"as_{name}": getattr(wording, name) for name in (*FORMATS, "label", "amount")})
    environment.filters.update(opening=wording.opening, listed=wording.listed, worse_first=wording.worse_first)
    environment.filters["with_code"] = lambda text: Markup(re.sub("`(.*?)`", r"<code>\1</code>", str(escape(text))))
    return environment


def environment_for(results: Results) -> Environment:
    environment, words = plain_environment(), wording.Words(results.audit)
    # Jinja would work out any other filter of a constant once, and keep this audit's words in the cache.
    environment.filters["as_model"] = pass_context(lambda _, name: words.model(name))
    environment.filters["as_column"] = pass_context(lambda _, name: words.column(name))
    environment.globals.update(
        results=results,
        audit=results.audit,
        words=words,
        names=wording.METRIC_NAMES,
        harms=harms,
        sql_files={},
        headlines=headlines,
        statements=statements,
        trends=trends,
        amounts=amounts,
        changes=changes,
        shown=Shown(results),
    )
    return environment


def page_text(environment: Environment, template: str, **values: Any) -> str:
    return re.sub(r"\n\s+", "\n", environment.get_template(template).render(**values)).strip()


def write_page(environment: Environment, template: str, path: Path, **values: Any) -> None:
    path.write_text(page_text(environment, template, **values), encoding="utf-8")
