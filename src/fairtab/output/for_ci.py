"""An audit's findings as JUnit XML, and as Markdown for a pull request."""

import re
from collections.abc import Iterator
from pathlib import Path

from fairtab.checks import junit
from fairtab.findings import gate, headlines, statements, wording
from fairtab.findings.overview import overview
from fairtab.findings.results import Results
from fairtab.findings.rows import Row

MARKDOWN_MARK = b"<!-- fairtab -->"
# A pull request's comment has a limit on its length.
MAX_LINES = 40


def require_replaceable(junit_file: Path | None, markdown_file: Path | None) -> None:
    for path, mark in ((junit_file, junit.MARK), (markdown_file, MARKDOWN_MARK)):
        if path:
            junit.require_replaceable(path, mark)


def write(audits: list[Results], junit_file: Path | None, markdown_file: Path | None) -> None:
    if junit_file:
        junit.write_junit(((results.title, list(_cases(results))) for results in audits), junit_file)
    if markdown_file:
        text = "\n\n".join(part for results in audits for part in _markdown(results))
        junit.write_marked(markdown_file, MARKDOWN_MARK + f"\n{text}\n".encode(), MARKDOWN_MARK)


def _name(row: Row) -> str:
    parts = ("model", "segment", "attribute", "group_name", "metric", "measure")
    return ", ".join(row[part] for part in parts if row.get(part) not in {None, "all"})


def _cases(results: Results) -> Iterator[junit.Case]:
    """A failure is what blocks the gate. Whatever else is no pass is skipped, with its reason."""
    concerns = [row for row in results.rows("concerns") if row["model"] in headlines.audited(results)]
    for row in concerns:
        reason = f"Let through by {row['let_through_by']}. " if row["let_through_by"] else ""
        text = reason + " ".join(statements.concern(results, row))
        yield junit.Case(f"{row['concern']}: {_name(row)}", "failure" if row["blocks_gate"] else "skipped", text)
    said = {_name(row) for row in concerns if row["verdict"] != "pass"}
    for row in headlines.audited_findings(results) + headlines.judged_amounts(results):
        if row["verdict"] != "fail" and _name(row) not in said:
            yield junit.Case(_name(row), None if row["verdict"] == "pass" else "skipped", row["verdict"])


def _text(text: str) -> str:
    """A label must make no link, picture, mention or markup."""
    text = re.sub(r"[\\`*_\[\]|~$#!]", r"\\\g<0>", " ".join(text.split())).replace("&", "&amp;").replace("<", "&lt;")
    return re.sub(r"@|:(?=//)|(?<=www)\.|(?<=\\)#", "\\g<0>&#8203;", text)


def _list(lines: list[str]) -> str:
    more = [f"And {wording.count(len(lines) - MAX_LINES)} more, in the report."] if lines[MAX_LINES:] else []
    return "\n".join(f"- {_text(line)}" for line in [*lines[:MAX_LINES], *more])


def _markdown(results: Results) -> Iterator[str]:
    yield f"## {_text(results.title)}"
    if results.audit.models or results.audit.amounts:
        for heading, lines in gate.decide(results).parts:
            yield from filter(None, [f"**{_text(heading)}**", _list(lines)])
    found = overview(results, [])
    yield "### Findings"
    yield _list([*(f"Warning: {text}" for text in found.warnings), *(text for _, text in found.findings)])
