# The checks that every audit runs. They validate the dbt model data_profile, which has one row per audited column
# and one column per measure, so they take the same time for any number of rows.
# In `meta`, `name` is the check's name in data_checks, and `message` is what the terminal says when it fails.
# `is_limit` marks a stated limit of fairtab, which exits 2 like a wrong audit file.
name: general
expectations:
  - type: expect_column_values_to_be_between
    kwargs: {column: audited_people, min_value: 1}
    meta:
      name: someone is left to audit
      message: |-
        nobody is left to audit. Left out by: {found}.
        Check the rules under `keep`, and that the score or decision column is filled in.
  - type: expect_column_values_to_be_between
    kwargs: {column: group_labels, max_value: 1000}
    meta:
      name: "{column}: at most 1,000 groups"
      is_limit: true
      message: |-
        column "{column}" has {value} different values, and the limit for a group column is 1,000.
        If it holds numbers, cut it with `bands`, as in {column}: {{bands: [25, 45]}}. Otherwise pool its values with `merge` or in `prepare`.
  - type: expect_column_values_to_be_between
    kwargs: {column: segments, max_value: 1000}
    meta:
      name: "{column}: at most 1,000 segments"
      is_limit: true
      message: |-
        column "{column}" makes {value} segments, and the limit is 1,000.
        If it holds dates, use a period, as in by: {{column: {column}, every: month}}.
  - type: expect_column_values_to_be_between
    kwargs: {column: table_cells, max_value: 20000}
    meta:
      name: at most 20,000 groups times segments
      is_limit: true
      message: |-
        groups, intersections and segments make {value} combinations, and the limit is 20,000.
        Use fewer intersections, wider `bands` or a longer period.
  - type: expect_column_values_to_be_between
    kwargs: {column: model_cells, max_value: 100000}
    meta:
      name: at most 100,000 groups times segments times models
      is_limit: true
      message: |-
        groups, segments and models make {value} combinations, and the limit is 100,000.
        Audit fewer models at a time, or use fewer intersections or a longer period.
  - type: expect_column_values_to_be_between
    kwargs: {column: people_to_train, max_value: 1000000}
    meta:
      name: at most 1,000,000 people to train on
      is_limit: true
      message: |-
        training takes at most 1,000,000 people, and this audit has {value}.
        Run with --no-train to audit everyone, or train on a sample, as in keep: {{sample: hash(ID_COLUMN) % 10 = 0}}.
  - type: expect_column_values_to_be_between
    kwargs: {column: people_times_features, max_value: 20000000}
    meta:
      name: at most 20,000,000 people times features to train on
      is_limit: true
      message: |-
        people times features and controls make {value} values, and training takes at most 20,000,000.
        Use fewer features, run with --no-train, or train on a sample, as in keep: {{sample: hash(ID_COLUMN) % 10 = 0}}.
  - type: expect_column_values_to_be_between
    kwargs: {column: scattered_values, max_value: 50}
    meta:
      name: "{column}: values are common enough to search"
      is_limit: true
      message: |-
        column "{column}" has {value} different values, and most people share theirs with under 30, so the search would see nothing there.
        If it holds numbers, cut it, as in search: [{{column: {column}, bands: [25, 45]}}]. Otherwise pool its values in `prepare`.
  - type: expect_column_values_to_be_between
    kwargs: {column: possible_subgroups, max_value: 100000}
    meta:
      name: at most 100,000 subgroups to search
      is_limit: true
      message: |-
        the group columns and those under `search` make {value} possible subgroups, and the limit is 100,000.
        Search fewer columns, or pool their values.
  - type: expect_column_values_to_be_between
    kwargs: {column: persons_times_column_sets, max_value: 10000000}
    meta:
      name: at most 10,000,000 people times sets of columns to search
      is_limit: true
      message: |-
        with `person`, the search counts each person for each set of up to three columns. That makes {value} counts, and the limit is 10,000,000.
        Search fewer columns.
  - type: expect_column_values_to_be_between
    kwargs: {column: unreadable_numbers, max_value: 0}
    meta:
      name: "{column}: values are numbers"
      message: |-
        column "{column}" has {values} that cannot be read as a number (first: {example}).
        Correct the data, list a word that means a blank under `read: {{blank: [...]}}`, or leave such rows out under `keep`.
  - type: expect_column_values_to_be_between
    kwargs: {column: unreadable_amounts, max_value: 0}
    meta:
      name: "{column}: amounts are numbers"
      message: |-
        column "{column}" has {values} that cannot be an amount (first: {example}).
        Correct them, list a word for a blank under `read: {{blank: [...]}}`, or leave those rows out with a rule under `keep`.
  - type: expect_column_values_to_be_between
    kwargs: {column: unreadable_positive_amounts, max_value: 0}
    meta:
      name: "{column}: amounts are numbers above 0"
      message: |-
        column "{column}" has {values} with no logarithm (first: {example}).
        With `log`, amounts are numbers above 0. Correct them, leave those rows out with a rule under `keep`, or remove `log`.
  - type: expect_column_values_to_be_between
    kwargs: {column: unreadable_flagged_counts, max_value: 0}
    meta:
      name: "{column}: counts are whole numbers, and no more than the row's people"
      message: |-
        column "{column}" has {values} that cannot be how many of the row's people were flagged (first: {example}).
        It is a whole number from 0 to the row's `count` or, with `after`, to the number who passed the stage before.
  - type: expect_column_values_to_be_between
    kwargs: {column: unreadable_counts, max_value: 0}
    meta:
      name: "{column}: counts are whole numbers of 0 or more"
      message: |-
        column "{column}" has {values} that cannot be a count of people (first: {example}).
        A count is a whole number, 0 or more, and never blank. For fractions, use `weight`.
  - type: expect_column_values_to_be_between
    kwargs: {column: unreadable_weights, max_value: 0}
    meta:
      name: "{column}: weights are numbers of 0 or more"
      message: |-
        column "{column}" has {values} that cannot be a weight (first: {example}).
        A weight is a number, 0 or more, and never blank. Correct the data, or leave such rows out under `keep`.
  - type: expect_column_values_to_be_between
    kwargs: {column: unreadable_dates, max_value: 0}
    meta:
      name: "{column}: values are dates"
      message: |-
        column "{column}" has {values} that cannot be read as a date (first: {example}).
        Correct the data, check `read: {{dates: ...}}`, or leave such rows out with a rule under `keep`.
  - type: expect_column_values_to_be_between
    kwargs: {column: unknown_labels, max_value: 0}
    meta:
      name: "{column}: every value is positive or negative"
      message: |-
        column "{column}" should say yes or no, but has a value that is neither ({example}). Its values are: {found}.
        Correct it, or list the labels under `positive`, `negative` or `read: {{blank: [...]}}`. A score needs `score` and `flag`, not `decision`.
        A price or a wage goes under `amounts`, and a tool's tiers are all listed under `classes`.
        For an outcome with several classes, take one against the rest: outcomes: {{a: {{column: {column}, positive: A, negative: [B, C]}}, b: ...}}.
  - type: expect_column_values_to_be_between
    kwargs: {column: absent_positives, max_value: 0}
    meta:
      name: "{column}: the positive label occurs"
      message: |-
        column "{column}" lacks a label named under `positive` ({example}). Its values are: {found}.
        Correct `positive` or, if it truly never occurs, list the other values under `negative`.
  - type: expect_column_values_to_be_between
    kwargs: {column: absent_references, max_value: 0}
    meta:
      name: "{column}: the reference group occurs"
      message: |-
        column "{column}" has nobody in the reference group {example}. Its groups are: {found}.
        Correct `reference`, or leave it out to use the largest group.
  - type: expect_column_values_to_be_between
    kwargs: {column: blank_ids, max_value: 0}
    meta:
      name: "{column}: no id is blank"
      message: |-
        column "{column}" is the id, but has {values} left blank.
        Fill them in, or remove `id` so that the row number stands in.
  - type: expect_column_values_to_be_between
    kwargs: {column: repeated_ids, max_value: 0}
    meta:
      name: "{column}: ids are unique"
      message: |-
        column "{column}" is the id and must be unique, but has {values} repeated (such as {example}).
        If they are separate decisions about one person, write `person: {column}` in place of `id`. Otherwise remove the repeated rows.
  - type: expect_column_values_to_be_between
    kwargs: {column: blank_persons, max_value: 0}
    meta:
      name: "{column}: no person is blank"
      message: |-
        column "{column}" says whose row it is, but has {values} left blank or "unknown" (first: {example}).
        Give each its own value in `prepare`, or leave such rows out with a rule under `keep`.
  - type: expect_column_values_to_be_between
    kwargs: {column: outcomes_present, min_value: 2}
    severity: warning
    meta:
      name: "{column}: both outcomes occur"
      message: column "{column}" does not hold both outcomes, so some error rates are undefined.
  - type: expect_column_values_to_be_between
    kwargs: {column: blank_outcomes, max_value: 0}
    severity: warning
    meta:
      name: "{column}: no outcome is blank"
      message: column "{column}" has {values} left blank. Those people count in the selection rates only.
  - type: expect_column_values_to_be_between
    kwargs: {column: decisions_present, min_value: 2}
    severity: warning
    meta:
      name: "{column}: some are flagged and some are not"
      message: model "{column}" flags everybody or nobody, so some rates are undefined.
  - type: expect_column_values_to_be_between
    kwargs: {column: known_groups, min_value: 2}
    severity: warning
    meta:
      name: "{column}: there are groups to compare"
      message: column "{column}" has fewer than two known groups, so there is nothing to compare.
  - type: expect_column_values_to_be_between
    kwargs: {column: unknown_groups, max_value: 0}
    severity: warning
    meta:
      name: "{column}: no label is taken to mean not known"
      message: >-
        in column "{column}", {found} is taken to mean "not known". It keeps a row of its own, but is no reference,
        benchmark or end of a widest gap. List it under `missing` if that is right, and under `known` if not.
  - type: expect_column_values_to_be_between
    kwargs: {column: rows_of_one_person, max_value: 0}
    severity: warning
    meta:
      name: "{column}: no one person has a large part of the rows"
      message: >-
        one value of column "{column}" has {value} rows, which count as one person's and widen every
        interval. If it stands for "not known", give those rows values of their own in `prepare`.
  - type: expect_column_values_to_be_between
    kwargs: {column: stage_skippers, max_value: 0}
    severity: warning
    meta:
      name: "{column}: nobody has its favourable result without reaching it"
      message: >-
        model "{column}" gave its favourable result to {value} who had not passed the stage before it. They count only
        in the comparison over all stages.
  - type: expect_column_values_to_be_between
    kwargs: {column: weight_exponent, min_value: 0, max_value: 0}
    severity: warning
    meta:
      name: "{column}: weighted sums are in the weights' own unit"
      message: column "{column}" has extreme weights, so weighted sums are in units of 1e{value}. No rate depends on that.
  - type: expect_column_values_to_be_between
    kwargs: {column: smallest_group, min_value: 30}
    severity: warning
    meta:
      name: "{column}: every group has 30 people or more"
      message: the smallest group of {column}, {example}, has a size of {value}. Under 30 people, intervals are wide and less sure.
