"""The `fairtab` command."""

import argparse
import gc
import os
import signal
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fairtab import background, progress
from fairtab.errors import FairtabError, UsageError, full_disk
from fairtab.resources import VERSION

if TYPE_CHECKING:
    from fairtab.config import AuditFile

GATE_DID_NOT_PASS = 4
INTERRUPTED = 130
EXAMPLES = ("lending", "hiring", "reds-and-greens", "pretrial", "monitoring", "pay", "compas")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fairtab",
        description="Audit a risk score or decision rule for fairness.",
        epilog="Exits 2 for a wrong call, audit file or source, 3 for a failed data check, 4 for a closed gate.",
    )
    parser.add_argument("--version", action="version", version=f"fairtab {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", help="check the data, build the tables and write the report")
    check = commands.add_parser("check", help="run the data checks alone")
    for command in (run, check):
        command.add_argument("audit", nargs="?", type=Path, help="default: audit.yml, else dbt_project.yml")
        command.add_argument("--source", metavar="FILE", help="read this in place of the audit's source")
        command.add_argument("--outcome", metavar="NAME", help="take only this one of the audit's `outcomes`")
    run.add_argument("--out", type=Path, metavar="DIR", help="default: exports/ beside the audit file")
    run.add_argument("--no-train", action="store_true", help="leave out challengers and mitigations")
    run.add_argument("--gate", action="store_true", help="exit 4 if a finding of a supplied model or amount fails")
    run.add_argument("--baseline", type=Path, metavar="DIR", help="an earlier output; only what is new or worse blocks")
    run.add_argument("--junit", type=Path, metavar="FILE", help="write the findings as JUnit XML")
    run.add_argument("--markdown", type=Path, metavar="FILE", help="write the findings for a pull request")
    check.add_argument("--junit", type=Path, metavar="FILE", help="write the results as JUnit XML")

    score = commands.add_parser("score", help="apply a trained model's final fit to new rows")
    score.add_argument("file", type=Path, help="the new rows, with the columns that the model reads")
    score.add_argument("--model", required=True, metavar="NAME", help="such as best or less_discriminatory")
    score.add_argument("--audit", type=Path, metavar="FILE", help="default: audit.yml, else dbt_project.yml")
    score.add_argument("--from", dest="output", type=Path, metavar="DIR", help="the audit's output; default: exports/")
    score.add_argument("--to", type=Path, default=Path("scored.csv"), metavar="FILE", help="default: scored.csv")

    init = commands.add_parser("init", help="write an audit.yml for a table, or lay out an example")
    init.add_argument("file", nargs="?", help="the table; at a terminal, init asks for what the options leave out")
    init.add_argument("--example", choices=EXAMPLES)
    init.add_argument("--source", type=Path, metavar="FILE", help="with --example compas: your copy of the file")
    init.add_argument("--group", action="append", default=[], metavar="COLUMN", help="may be given several times")
    init.add_argument("--score", metavar="COLUMN")
    init.add_argument("--flag", metavar="RULE", help='which scores are flagged, such as ">= 0.5" or "top 10%%"')
    init.add_argument("--decision", metavar="COLUMN")
    labels: dict[str, Any] = {"action": "append", "default": [], "metavar": "LABELS"}
    init.add_argument("--flagged", **labels, help="the decision's labels for being flagged, unless 1 or yes")
    init.add_argument("--flagged-count", metavar="COLUMN", help="with --count: how many of a row's people were flagged")
    init.add_argument("--amount", metavar="COLUMN", help="such as pay or a price, in place of a score or decision")
    init.add_argument("--higher-is", choices=("adverse", "favourable"), help="what more of the amount means")
    init.add_argument("--flag-is", choices=("adverse", "favourable"), help="what being flagged means for the person")
    init.add_argument("--outcome", metavar="COLUMN")
    init.add_argument("--positive", **labels, help="the outcome's labels that a flag predicts, unless 1 or yes")
    init.add_argument("--id", metavar="COLUMN")
    init.add_argument("--person", metavar="COLUMN", help="whose row it is, where people are on several")
    init.add_argument("--count", metavar="COLUMN", help="how many people a row stands for")
    init.add_argument("--read", action="append", default=[], metavar="KEY=VALUE", help="such as sheet=2025")
    commands.add_parser("schema", help="print the audit file's JSON Schema")
    return parser


def _audit_file(options: argparse.Namespace) -> "AuditFile":
    from fairtab.config import find_audit, load_audit

    path = find_audit(options.audit)
    source = options.source and os.path.relpath(Path(options.source).expanduser().absolute(), path.parent.resolve())
    return load_audit(path, source)


def _run(options: argparse.Namespace) -> int:
    from fairtab import pipeline
    from fairtab.findings import gate, terminal
    from fairtab.output import for_ci

    status, whole, audited = 0, _audit_file(options), []
    if (options.gate or options.junit) and not whole.audit.models and not whole.audit.amounts:
        raise UsageError("--gate and --junit judge supplied models and amounts, and this audit has no `models`.")
    for_ci.require_replaceable(options.junit, options.markdown)
    root = options.out or Path(os.path.relpath(whole.folder / "exports"))
    for finished in pipeline.run(whole, root, options.outcome, train=not options.no_train, baseline=options.baseline):
        terminal.show_run(finished.results, finished.checks, finished.folder)
        audited.append(finished.results)
        if options.gate:
            decision = gate.decide(finished.results)
            print(progress.printable(decision.text))
            status = status if decision.passed else GATE_DID_NOT_PASS
    for_ci.write(audited, options.junit, options.markdown)
    if status and options.baseline and options.baseline.resolve() == root.resolve():
        print("This run has replaced its baseline, so the same command would now pass. Keep a baseline elsewhere.")
    return status


def _check(options: argparse.Namespace) -> int:
    from fairtab import pipeline
    from fairtab.checks import junit, results
    from fairtab.findings import terminal

    files = _audit_file(options).by_outcome(options.outcome)
    suites = {f"fairtab {name}".strip(): pipeline.check(file) for name, file in files.items()}
    if options.junit:
        junit.write_junit(((name, [*map(junit.of_check, checks)]) for name, checks in suites.items()), options.junit)
    for checks, file in zip(suites.values(), files.values(), strict=True):
        terminal.show_checks(checks)
        results.require_passed(checks, pipeline.source_name(file))
    return 0


def _score(options: argparse.Namespace) -> int:
    from fairtab.config import find_audit
    from fairtab.scoring import score

    folder = Path() if options.output and not options.audit else find_audit(options.audit).parent
    output = options.output or folder / "exports"
    print(progress.printable(score(folder.resolve(), output, options.model, options.file, options.to)))
    return 0


def _init(options: argparse.Namespace) -> int:
    from fairtab.starter import examples

    if bool(options.file) == bool(options.example):
        raise UsageError("Give either a table, as in `fairtab init scores.csv`, or `--example NAME`.")
    if options.example:
        examples.lay_out(options.example, Path(), options.source)
    else:
        from fairtab.starter import scaffold

        scaffold.write_audit(options, Path())
    print("Wrote audit.yml. Read it through, then: fairtab run")
    return 0


def _schema(_: argparse.Namespace) -> int:
    import json

    from fairtab.config.loading import json_schema

    print(json.dumps(json_schema(), indent=1))
    return 0


def execute(arguments: list[str] | None = None, *, use_worker: bool = False) -> int:
    """Runs a command and returns its exit status."""
    options = _parser().parse_args(arguments)
    try:
        with ExitStack() as stack:
            if use_worker and (options.command in {"run", "check"} or (options.command == "init" and options.file)):
                stack.enter_context(background.worker(is_for_run=options.command == "run"))
            commands = {"run": _run, "check": _check, "score": _score, "init": _init, "schema": _schema}
            return commands[options.command](options)
    except Exception as error:
        explained = full_disk(error) or error
        if not isinstance(explained, FairtabError):
            raise
        progress.say(f"Error: {explained}")
        return explained.exit_status
    except KeyboardInterrupt:
        progress.say("Stopped. The last finished output is as it was.")
        return INTERRUPTED


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    background.collect_seldom()
    status = execute(use_worker=True)
    if status == INTERRUPTED:
        # Python waits for dbt's threads, and one that has lost its workers may never end.
        deadline = threading.Timer(5, os._exit, [status])
        deadline.daemon = True
        deadline.start()
    # Nothing needs finalising, and walking dbt's objects on the way out takes half a second.
    gc.freeze()
    sys.exit(status)
