"""Who else fares worse?"""

from fairtab.findings import headlines, subgroups
from fairtab.findings.results import Results
from fairtab.findings.rows import Row
from fairtab.report.sections.section import Section
from fairtab.report.selection import Shown


def section(results: Results, shown: Shown) -> Section | None:
    if not (searches := results.rows("subgroup_searches")):
        return None
    distinct: dict[object, Row] = {}
    for row in subgroups.ranked(results):
        distinct.setdefault((row["model"], row["subgroup"], headlines.SAME_GAP.get(row["metric"], row["metric"])), row)
    rows, tests = list(distinct.values()), max(row["tests"] for row in searches)
    news = [row for row in rows if row["peers"] != "all"]
    if not tests:
        answer = ["This data cannot tell: no subgroup has 30 people, with 30 more outside it."]
    elif news:
        kind = "worse" if news[0]["is_worse"] else "better"
        alike = [row for row in news if row["is_worse"] == news[0]["is_worse"]]
        than = {"everyone": "the rest", "peers": "others in the same place"}
        others = " or ".join(words for key, words in than.items() if any(row["found_against"] == key for row in alike))
        lead = f"One subgroup fares surely {kind} than {others}."
        if more := len({row["subgroup"] for row in alike}) - 1:
            lead = f"{more + 1:,} subgroups fare surely {kind} than {others}."
        answer = [lead, subgroups.sentence(results, news[0]), subgroups.RUNS_HIGH]
    else:
        others = " but the groups themselves" if rows else ""
        answer = [
            f"Nobody is shown to: among {tests:,} comparisons, no subgroup{others} stands out by more than "
            "chance, from everyone else or from others in its place.",
            "A small subgroup, or one that other columns define, could still fare worse.",
        ]
    chosen = {"rows": rows, "subgroups": subgroups}
    return Section("search", "Who else fares worse?", answer, "Every subgroup that stands out", chosen=chosen)
