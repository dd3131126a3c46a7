"""Times whole processes side by side, checks that their answers agree, and prints medians, ratios and peak memory."""

import argparse
import csv
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median

import duckdb
import psutil
from corners import GROWING, LIMITS, SHAPES, Corner
from tables import CUTOFFS, audit_for

HERE = Path(__file__).resolve().parent
WORK = HERE / "work"
MILLION = 1_000_000
# A run of fairtab that passes either is ended, and so is the benchmark.
MOST_BYTES, MOST_SECONDS = 4e9, 1800


@dataclass(frozen=True)
class Measure:
    seconds: float
    gigabytes: float
    output: str
    processor_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def _processor_seconds() -> float:
    return sum(os.times()[2:4])


def run_once(command: list[str], status: int, variables: dict[str, str]) -> Measure:
    """Memory is the highest sum of resident memory over the process and its children, sampled ten times a second."""
    with tempfile.TemporaryFile("w+") as output:
        start, used, peak = time.perf_counter(), _processor_seconds(), 0
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL, env=os.environ | variables)
        while process.returncode is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children()]))
            if (peak > MOST_BYTES and command[0] != OPTIONS.peers) or time.perf_counter() - start > MOST_SECONDS:
                process.kill()
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        seconds = time.perf_counter() - start
        if process.returncode != status:
            sys.exit(f"Exit {process.returncode} after {seconds:.0f} s and {peak / 1e9:.1f} GB: {' '.join(command)}")
        output.seek(0)
        return Measure(seconds, peak / 1e9, output.read(), _processor_seconds() - used)


def measure(command: list[str], out: Path | None = None, status: int = 0, *, is_first_run: bool = False) -> Measure:
    """A first run finds no compiled templates under TMPDIR."""
    runs = []
    for _ in range(OPTIONS.repeats):
        if out:
            shutil.rmtree(out, ignore_errors=True)
        with tempfile.TemporaryDirectory() as empty:
            runs.append(run_once(command, status, {"TMPDIR": empty} if is_first_run else {}))
    return Measure(
        median(run.seconds for run in runs),
        max(run.gigabytes for run in runs),
        runs[-1].output,
        median(run.processor_seconds for run in runs),
    )


def run_of(audit: Path, out: Path) -> list[str]:
    return [str(Path(sys.executable).with_name("fairtab")), "run", str(audit), f"--out={out}"]


def audited(audit: Path, out: Path = WORK / "out", status: int = 0) -> Measure:
    return measure(run_of(audit, out), out, status)


def exported(rows: int, kind: str, ending: str, table: str) -> list[dict[str, str]]:
    with (WORK / f"out-{kind}-{rows}-{ending}" / f"{table}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@cache
def fairtab(rows: int, kind: str = "decile", ending: str = "parquet") -> Measure:
    return audited(audit_for(WORK, rows, kind, ending)[1], WORK / f"out-{kind}-{rows}-{ending}")


@cache
def peer(tool: str, rows: int, kind: str = "decile", ending: str = "parquet") -> Measure:
    fairtab(rows, kind, ending)
    python = sys.executable if tool in {"group_by", "measure"} else OPTIONS.peers
    table, _ = audit_for(WORK, rows, kind, ending)
    result = measure([python, str(HERE / "peer.py"), tool, str(table), str(CUTOFFS[kind])])
    theirs = json.loads(result.output.splitlines()[-1])
    for row in exported(rows, kind, ending, "group_summary"):
        if row["attribute"] == "race" and not math.isclose(
            float(row["false_positive_rate"]), theirs[row["group_name"]]
        ):
            sys.exit(f"{tool} and fairtab disagree on {row['group_name']} at {rows:,} rows")
    return result


def line(work: str, ours: Measure, against: str, result: str) -> None:
    print(f"| {work} | {ours} | {against} | {result} |", flush=True)


def small() -> None:
    imports = measure([sys.executable, "-c", "import dbt.cli.main, great_expectations"])
    ours = fairtab(10_000)
    line("10,000 rows", ours, f"imports: {imports}", f"{ours.seconds / imports.seconds:.2f} times the imports")
    first = measure(run_of(audit_for(WORK, 10_000, "decile")[1], WORK / "out"), WORK / "out", is_first_run=True)
    line("The same, a first run", first, "the imports", f"{first.seconds / imports.seconds:.2f} times the imports")


def against(tool: str, sizes: list[int]) -> None:
    for rows in sizes:
        ours, theirs = fairtab(rows), peer(tool, rows)
        speed, memory = theirs.seconds / ours.seconds, ours.gigabytes / theirs.gigabytes
        result = f"{speed:.2f} times as fast, in {memory:.2f} of the memory"
        line(f"{rows:,} rows", ours, f"{tool}: {theirs}", result)


def in_process() -> None:
    for tool, rows in (("fairlearn", 10_000), ("aequitas", MILLION)):
        ours, theirs = peer("measure", rows), peer(tool, rows)
        line(
            f"`measure`, {rows:,} rows", ours, f"{tool}: {theirs}", f"{theirs.seconds / ours.seconds:.2f} times as fast"
        )


def large(rows: int, kind: str, ending: str = "parquet", flags: tuple[str, ...] = ()) -> None:
    bare = peer("group_by", rows, kind, ending)
    runs = {"fixed": fairtab(rows, kind, ending)}
    runs |= {flag: audited(audit_for(WORK, rows, kind, ending, flag)[1]) for flag in flags}
    # Measured again here, because a machine's speed drifts and this is a difference of two times.
    fixed = fairtab.__wrapped__(10_000).seconds
    for flag, ours in runs.items():
        whole, beyond = ours.seconds / bare.seconds, (ours.seconds - fixed) / bare.seconds
        result = f"{whole:.1f} times as long; {beyond:.1f} beyond {fixed:.1f} s for 10,000 rows"
        line(f"{rows:,} rows, {kind}, {ending}, {flag}", ours, f"GROUP BY: {bare}", result)


def shapes(names: Iterable[str] = SHAPES) -> None:
    fixed = fairtab.__wrapped__(10_000)
    for name in names:
        ours = audited(SHAPES[name].audit_in(WORK, name))
        times = ours.seconds / fixed.seconds, ours.processor_seconds / fixed.processor_seconds
        line(name, ours, f"10,000 rows: {fixed}", "{:.1f} times as long, {:.1f} in processor time".format(*times))


def busy() -> None:
    """With as many processes spinning as there are cores."""
    spinning = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(os.cpu_count() or 1)]
    try:
        shapes(["months"])
    finally:
        for process in spinning:
            process.kill()
            process.wait()


def growing() -> None:
    for name, (keys, columns) in GROWING.items():
        fewer, more = (
            audited(Corner(rows, keys, columns).audit_in(WORK, f"{name}-{rows}")) for rows in (MILLION, 10 * MILLION)
        )
        line(f"10M rows, {name}", more, f"1M rows: {fewer}", f"{more.seconds / fewer.seconds:.1f} times as long")


def limits() -> None:
    for number, (name, (below, past)) in enumerate(LIMITS.items()):
        ours = audited(below.audit_in(WORK, f"below-{number}"))
        line(name, ours, f"just past it: {audited(past.audit_in(WORK, f'past-{number}'), status=2)}", "refused")


def binned_auc() -> None:
    rows = 10 * MILLION
    ours = fairtab(rows, "continuous")
    query = """
        select race, (avg(rank) filter (outcome = 1) - (sum(outcome) + 1) / 2) / sum(1 - outcome)
        from (
            select *, rank() over (partition by race order by score)
                + (count(*) over (partition by race, score) - 1) / 2 as rank
            from read_parquet($path)
        )
        group by race
    """
    exact = dict(duckdb.execute(query, {"path": str(audit_for(WORK, rows, "continuous")[0])}).fetchall())
    areas = exported(rows, "continuous", "parquet", "group_auc")
    error = max(abs(float(row["auc"]) - exact[row["group_name"]]) for row in areas if row["attribute"] == "race")
    bound = max(float(row["error_bound"]) for row in areas)
    line(
        "10,000,000 rows, continuous", ours, "exact AUC by race", f"largest error {error:.1e}, stored bound {bound:.1e}"
    )


PARTS = {
    "small": small,
    "measure": in_process,
    "fairlearn": lambda: against("fairlearn", [10_000, 100_000, MILLION]),
    "aequitas": lambda: against("aequitas", [MILLION, 10 * MILLION, 30 * MILLION]),
    "deciles": lambda: large(1000 * MILLION, "decile"),
    "continuous": lambda: large(100 * MILLION, "continuous", flags=("top 10%", "above median")),
    "csv": lambda: large(10 * MILLION, "decile", "csv"),
    "auc": binned_auc,
    "shapes": shapes,
    "busy": busy,
    "growing": growing,
    "limits": limits,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"default: all of {', '.join(PARTS)}")
    parser.add_argument("--peers", required=True, help="the Python that has fairlearn and Aequitas")
    parser.add_argument("--repeats", type=int, default=3)
    OPTIONS = parser.parse_args()
    WORK.mkdir(exist_ok=True)
    print("| Work | fairtab | Against | Result |\n|---|---|---|---|")
    for part in OPTIONS.parts or PARTS:
        PARTS[part]()
