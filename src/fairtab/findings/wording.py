"""Numbers and findings in plain words, for the report and the terminal."""

import math
import re
from collections.abc import Sequence
from functools import partial

from fairtab.config import Audit, name_key
from fairtab.config.audit import Labels, ModelLabels
from fairtab.config.shared import METRICS, SIDE_METRICS
from fairtab.findings.rows import Row

UNDEFINED = "undefined"
NOT_RECORDED = "Not recorded"
OTHER_GROUPS = "Other groups"
OTHER_SEGMENTS = "other segments"
METRIC_WORDS = {name: entries["words"] for name, entries in (METRICS | SIDE_METRICS).items() if "words" in entries}
METRIC_NAMES: dict[str, str] = {name: heading for name, (heading, _, _) in METRIC_WORDS.items()} | {"auc": "AUC"}
TRAINED_NAMES = {
    "majority": "commoner outcome",
    "logistic": "logistic regression",
    "spline_logistic": "smooth logistic regression",
    "polynomial_logistic": "polynomial logistic regression",
    "tree": "decision tree",
    "knn": "nearest neighbours",
    "boosting": "gradient boosting",
    "best": "best open model",
    "best_matched": "best open model, same share",
    "best_refit": "best open model, refitted",
    "matched_fpr": "matched false-positive rates",
    "threshold_optimizer": "randomised thresholds",
    "adversarial": "adversarial training",
    "less_discriminatory": "less discriminatory rule",
}
# "Yes applicants" and "3 people" would not read as groups.
_NO_ADJECTIVE = re.compile(
    r".*(\d|unknown|\bnot\b|decline).*|.{1,2}|yes|true|false|other|none|all|\(missing\)", re.IGNORECASE | re.DOTALL
)


def count(value: float | None) -> str:
    if value is None:
        return UNDEFINED
    return (
        f"{value:,.0f}"
        if value == round(value) or abs(value) >= 1000
        else f"{value:,.1f}"
        if abs(value) >= 1
        else f"{value:.2g}"
    )


def percent(share: float | None, decimals: int = 0) -> str:
    """Never rounds a share to 0% or 100% unless it is that."""
    if share is None:
        return UNDEFINED
    distance = min(share, 1 - share)
    if 0 < distance < 0.095:
        decimals = min(max(decimals, 1, math.ceil(-math.log10(100 * distance))), 6)
    return f"{100 * share:.{decimals}f}%"


def points(difference: float | None) -> str:
    return UNDEFINED if difference is None else f"{round(100 * difference, 1) + 0:+.1f}".replace("-", "−")


def gap(difference: float) -> str:
    return f"{100 * difference:.1f}\u00a0points"


def words(name: str) -> str:
    """A column's or a model's name, for a reader."""
    return name.replace("_", " ")


def metric_name(metric: str) -> str:
    """Within a sentence. An amount's measure is its own name."""
    return METRIC_NAMES.get(metric, words(metric)).lower()


def label(name: str) -> str:
    """A group or a segment, standing alone."""
    return NOT_RECORDED if name == "(missing)" else name


def listed(items: Sequence[str], most: int = 10**9) -> str:
    """As in "a, b and c", or "a, b and 5 more"."""
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most + 1 else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def opening(text: str) -> str:
    return text[:1].upper() + text[1:]


def decimal(value: float | None, decimals: int = 2) -> str:
    return UNDEFINED if value is None else f"{value:,.{decimals}f}".replace("-", "−")


def p_value(value: float | None) -> str:
    return "–" if value is None else "<\u00a00.001" if value < 0.001 else f"{value:.3f}"


def amount(value: float | None, *, is_signed: bool = False) -> str:
    """To three digits or so, and in full where it is larger."""
    if value is None:
        return UNDEFINED
    decimals = 0 if abs(value) >= 1000 or not value else max(2, 2 - math.floor(math.log10(abs(value))))
    return f"{value + 0:{'+' * is_signed},.{min(decimals, 6)}f}".replace("-", "−")


def change(metric: str, difference: float, low: float, high: float, note: str = "") -> str:
    """In a rate, or in the payoff."""
    said, unit = (partial(amount, is_signed=True), "a person") if metric == "payoff" else (points, "points")
    return f"{said(difference)} {unit} (95% interval {said(low)} to {said(high)}{note})"


def score(value: float) -> str:
    return f"{value:,.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


def measured(finding: Row, column: str = "value") -> str:
    """A finding's value or limit, as a ratio or in percentage points."""
    value = finding[column]
    if value is None:
        return UNDEFINED if column == "value" else "no bound"
    return decimal(value) if finding["measure"] == "ratio" else points(value)


def limit(row: Row) -> str:
    if row["measure"] == "difference":
        return f"±{100 * row['limit_high']:g} points"
    if row["limit_low"] is None or row["limit_high"] is None:
        return f"at least {row['limit_low']:.4g}" if row["limit_high"] is None else f"at most {row['limit_high']:.4g}"
    return f"{row['limit_low']:.4g} to {row['limit_high']:.4g}"


def worse_first(row: Row) -> Row:
    """The same comparison, turned round if need be so that the group that is worse off comes first."""
    if row["group_name"] is None or row["worse_off"] != row["reference_group"]:
        return row

    def turned(value: float | None, *, is_upper: bool = False) -> float | None:
        if row["measure"] != "ratio":
            return value and -value
        return 1 / value if value else 0 if value is None and is_upper else None

    names = ("rate", "numerator", "denominator", "effective_size")
    pairs = [("group_name", "reference_group"), *((name, f"reference_{name}") for name in names)]
    swapped = {one: row[other] for pair in pairs for one, other in (pair, pair[::-1])}
    for name in {"value", "adverse_ratio"} & row.keys():
        is_given = row[f"{name}_low"] is not None
        swapped[name], swapped[f"{name}_low"] = (
            turned(row[each], is_upper=is_given) for each in (name, f"{name}_high")
        )
        swapped[f"{name}_high"] = turned(row[f"{name}_low"])
    return {**row, **swapped, "limit_low": turned(row["limit_high"]), "limit_high": turned(row["limit_low"])}


def size(finding: Row) -> str:
    """How large a gap is, with its interval and its limit."""
    if finding["value_low"] is None:
        return (
            f"There is no value, because {'its' if finding['rate'] is None else 'the reference’s'} rate is undefined."
        )
    if finding["value"] is None:
        return f"The ratio is at least {measured(finding, 'value_low')}; the limit is {limit(finding)}."
    unit = "times the rate" if finding["measure"] == "ratio" else "percentage points"
    interval = f"{measured(finding, 'value_low')} to {measured(finding, 'value_high')}"
    return f"That is {measured(finding)} {unit} (95% interval {interval}); the limit is {limit(finding)}."


class Words:
    """Phrases that depend on the audit's own labels, or on one model's."""

    def __init__(self, audit: Audit, model: str = "") -> None:
        mitigation = audit.mitigations.get(model)
        keys = audit.models.get((mitigation and mitigation.start_from) or model)
        own = (keys and keys.labels) or ModelLabels()
        self.audit, self.people = audit, own.people or audit.labels.people
        self.flag_is = (keys and keys.flag_is) or audit.flag_is
        # The audit's word for a flag would mislead where this model's flag means the opposite.
        self.flag = own.flagged or (audit.labels if self.flag_is == audit.flag_is else Labels()).flagged
        if keys and keys.flag == "above median" and not own.flagged:
            self.flag = "above the median"
        self.flagged, self.unflagged = f"were {self.flag}", f"were not {self.flag}"
        results = (self.flagged, self.unflagged)
        self.favoured, self.unfavoured = results if self.flag_is == "favourable" else reversed(results)
        outcome = audit.outcome
        label, name = (outcome.label, outcome.label or outcome.column) if outcome else (None, "")
        self.had = label or f"had the outcome “{name}”"
        negated = f"were not {self.had[5:]}" if self.had.startswith("were ") else f"did not have the outcome “{name}”"
        self.had_not = (outcome and outcome.negative_label) or negated

    def of(self, model: str) -> "Words":
        return Words(self.audit, model)

    def attribute(self, name: str) -> str:
        group = self.audit.groups.get(name)
        if group is None and " × " in name:
            return " and ".join(map(self.attribute, name.split(" × ")))
        return self.column(name)

    def column(self, name: str) -> str:
        labels = {
            key: group.label for key, group in self.audit.groups.items() if group.label
        } | self.audit.labels.columns
        return next((text for key, text in labels.items() if name_key(key) == name_key(name)), words(name))

    def model(self, name: str) -> str:
        """A supplied model goes by the user's name for it."""
        sets = self.audit.challengers.trained() if self.audit.challengers else []
        kind = next((kind for each, kind, _ in sets if each == name), name)
        if name in self.audit.models or kind not in TRAINED_NAMES:
            return words(name)
        return TRAINED_NAMES[kind] + (f" ({words(name.removeprefix(f'{kind}_'))})" if name != kind else "")

    def group(self, attribute: str, name: str) -> str:
        if attribute == "all":
            return f"all {self.people}"
        if name == "(missing)":
            return f"{self.people} of unknown {self.attribute(attribute)}"
        if name == OTHER_GROUPS:
            return f"{self.people} in other groups by {self.attribute(attribute)}"
        if OTHER_GROUPS in name or any(map(_NO_ADJECTIVE.fullmatch, name.split(" × "))):
            column = self.attribute(attribute)
            if column.lower().endswith(("group", "band", "category")) and " × " not in attribute:
                return f"{self.people} in {column} “{name}”"
            return f"{self.people} whose {column} {'are' if ' × ' in attribute else 'is'} “{name}”"
        return f"{name.replace(' × ', ' ')} {self.people}"

    def segment(self, name: str) -> str:
        """A period's name speaks for itself."""
        by = self.audit.by
        if by and name == "(missing)":
            return f"rows with no {self.column(by if isinstance(by, str) else by.column)}"
        return f"{self.column(by)} “{name}”" if isinstance(by, str) and name != OTHER_SEGMENTS else name

    def among_and_event(self, metric: str) -> tuple[str, str]:
        """Whom a rate is taken among, and what it counts."""
        _, among, event = METRIC_WORDS[metric]
        return among.format_map(vars(self)), event.format_map(vars(self))

    def meaning(self, metric: str) -> str:
        among, event = self.among_and_event(metric)
        return f"Of those who {among}, the share who {event}" if among else f"The share who {event}"

    def counts(self, numerator: float, denominator: float) -> str:
        unit = ", weighted" if self.audit.weight else " rows" if self.audit.person else ""
        return f"{count(numerator)} of {count(denominator)}{unit}"

    def both_rates(self, row: Row) -> tuple[str, str]:
        """As in "42% of women (420 of 1,000)", for the group and for the one that it is compared with."""
        own, other = (
            f"{percent(row[f'{side}rate'])} of {self.group(row['attribute'], row[name])} "
            f"({self.counts(row[f'{side}numerator'], row[f'{side}denominator'])})"
            for side, name in (("", "group_name"), ("reference_", "reference_group"))
        )
        return own, other

    def finding(self, row: Row) -> str:
        """Two groups' rates in one sentence, with their counts."""
        own, other = (
            self.group(row["attribute"], row["group_name"]),
            self.group(row["attribute"], row["reference_group"]),
        )
        where = "" if row["segment"] == "all" else f"in {self.segment(row['segment'])}, "
        if row["verdict"] == "undefined":
            counts = self.counts(row["numerator"], row["denominator"])
            text = f"{where}{METRIC_NAMES[row['metric']].lower()} of {own} ({counts}) cannot be compared with {other}."
        else:
            rates = [percent(row[name]) for name in ("rate", "reference_rate")]
            among, event = self.among_and_event(row["metric"])
            counts = self.counts(row["numerator"], row["denominator"])
            other_counts = self.counts(row["reference_numerator"], row["reference_denominator"])
            text = where + (f"of people who {among}, " if among else "")
            if row["metric"] == "f1":
                text += (
                    f"the F1 score is {rates[0]} for {own} ({counts}), against {rates[1]} for {other} ({other_counts})."
                )
            else:
                text += f" {event}, against ".join(self.both_rates(row)) + "."
        return text[0].upper() + text[1:]

    def reversal(self, row: Row) -> str:
        own, other = (
            self.group(row["attribute"], row["group_name"]),
            self.group(row["attribute"], row["reference_group"]),
        )
        return (
            f"{METRIC_NAMES[row['metric']]}, {own} against {other}: the gap is {points(row['overall_difference'])} "
            f"points overall, but points the other way within segments, at {points(row['difference'])} "
            f"(95% interval {points(row['difference_low'])} to {points(row['difference_high'])})."
        )
