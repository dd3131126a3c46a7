"""Gaps that changed over time, in words."""

from fairtab.findings import headlines
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import Words, gap, opening


def changes(results: Results) -> list[Row]:
    """The surest first; the share flagged stands for its mirror image."""
    rows = [row for row in results.rows("gap_trends") if row["z"] is not None]
    distinct: dict[object, Row] = {}
    for row in sorted(rows, key=lambda row: (-round(row["z"], 6), row["metric"] != "selection_rate")):
        metric = headlines.SAME_GAP.get(row["metric"], row["metric"])
        distinct.setdefault((row["model"], row["attribute"], row["group_name"], metric), row)
    return sorted(distinct.values(), key=lambda row: row["attribute"] not in results.audit.groups)


def told(results: Results, rows: list[Row]) -> list[str]:
    """What happened is said once, with the sizes of each gap that it happened to."""
    sizes: dict[str, list[str]] = {}
    for lead, size in (_change(results, row) for row in rows):
        sizes.setdefault(lead, []).append(size)
    return [" ".join([lead, *each]) for lead, each in sizes.items()]


def leading(results: Results) -> list[str]:
    """A period that fails alone would read as the only one, though the gap goes on."""
    return told(results, changes(results)[:1])


def _change(results: Results, row: Row) -> tuple[str, str]:
    words = Words(results.audit, row["model"])
    own, other = (words.group(row["attribute"], row[name]) for name in ("group_name", "reference_group"))
    was, now = (row[f"{side}_low"] * row[f"{side}_high"] > 0 for side in ("earlier", "later"))
    if was and now and row["earlier"] * row["later"] < 0:
        verb = "turned round"
    elif abs(row["later"]) > abs(row["earlier"]):
        verb = "widened" if was else "opened"
    else:
        verb = "narrowed" if now else "closed"
    under = f"under {words.model(row['model'])}, " if results.audited_models[1:] else ""
    among, event = words.among_and_event(row["metric"])
    earlier, later = (f"{gap(abs(row[side]))} {'above' if row[side] > 0 else 'below'}" for side in ("earlier", "later"))
    share = f"{f'Of those who {among}, the' if among else 'The'} share of {own} who {event}"
    sizes = f"{share} was {earlier} that of {other} before {row['changed_in']}, and {later} it from then on."
    if row["change"] == "passing":
        start, end = row["changed_in"], row["lasted_until"]
        when = f"in {start}" if start == end else f"from {start} to {end}"
        lead = f"a gap {verb} {when}, and then went back"
        sizes = f"{share} was {later} that of {other} then, and {earlier} it at other times."
    elif row["change"] == "steady":
        lead = f"a gap has been {'growing' if row['is_growing'] else 'shrinking'} steadily"
    else:
        since = {True: "is still growing", False: "has been shrinking since", None: "shows no clear trend since"}
        lead = f"a gap {verb} around {row['changed_in']}" + (
            "" if verb == "closed" else f", and {since[row['is_growing']]}"
        )
    return f"{opening(under + lead)}.", sizes
