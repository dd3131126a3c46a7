"""Does a second model treat a group differently from the first?"""

from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.findings.wording import METRIC_NAMES, Words, change, percent
from fairtab.report.sections.section import Section
from fairtab.report.selection import Shown


def _sure_size(row: Row) -> float:
    return float(max(row["difference_low"], -row["difference_high"]))


def section(results: Results, shown: Shown) -> Section | None:
    rows = [
        row
        for row in results.rows("group_comparison")
        if row["attribute"] != "all" and row["difference_low"] is not None
    ]
    if not rows:
        return None
    rows.sort(key=lambda row: -_sure_size(row))
    row, words = rows[0], Words(results.audit)
    if _sure_size(row) <= 0:
        answer = ["For no group, clearly: on the same people, every difference between the models could be chance."]
    else:
        size = change(row["metric"], row["difference"], row["difference_low"], row["difference_high"])
        answer = [
            f"For {words.group(row['attribute'], row['group_name'])}, the {METRIC_NAMES[row['metric']].lower()} is "
            f"{percent(row['shared_value'])} under {words.model(row['model'])}, "
            f"against {percent(row['baseline_value'])} under {words.model(row['baseline'])}: {size}.",
            f"That is the largest of {len(rows):,} such differences, so it tends to run high.",
        ]
    heading = "For whom do the models differ?"
    return Section("versions", heading, answer, "Each group under both models", chosen={"rows": rows})
