# From counts of amounts to verdicts, in this order.
models:
  - {name: amount_values, description: "amount_counts, with each row under every group and segment that it belongs to."}
  - {name: amount_means, description: "One row per group and measure that is a mean, with its interval."}
  - {name: amount_quantiles, description: "One row per group and wanted point of its distribution."}
  - {name: amount_estimates, description: "One row per group and measure, with its interval."}
  - {name: amount_pairs, description: "One row per pair of groups that is compared on a measure."}
  - {name: amount_intervals, description: "One row per compared pair and scale, with the gap's interval."}
  - {name: amount_verdicts, description: "One row per compared pair and scale, with any verdict."}
  - {name: uneven_blank_amounts, description: "One row per amount and group with surely more blanks than the rest."}
  - {name: amount_concerns, description: "The rows that amounts add to concerns."}

  - name: amount_summary
    description: One row per amount, segment, attribute and group.
    config: {meta: {holds: aggregates}}
    data_tests:
      - fairtab.grain: {arguments: {columns: [model, segment, attribute, group_name]}}
    columns:
      - {name: model, description: "The amount's name."}
      - {name: segment, description: "all, or a value of `by`."}
      - {name: attribute, description: "A group column, an intersection such as race × sex, or all."}
      - {name: group_name, description: "The group; (missing) where it is unknown, all for everyone."}
      - {name: n, description: "People with an amount or, with `person`, rows."}
      - {name: mean, description: "The mean amount."}
      - {name: mean_low, description: "Lower 95% limit of mean."}
      - {name: mean_high, description: "Upper 95% limit of mean."}
      - {name: median, description: "The middle amount, or the mean of the two in the middle."}
      - {name: median_low, description: "Lower 95% limit of median."}
      - {name: median_high, description: "Upper 95% limit of median."}
      - {name: standard_deviation, description: "Of the amounts."}
      - {name: lower_quartile, description: "The amount a quarter of the way up, for a group of 40 or more."}
      - {name: upper_quartile, description: "The amount three quarters of the way up, likewise."}
      - {name: mean_error, description: "With `actual`, the mean of the amount less the actual one."}
      - {name: mean_error_low, description: "Lower 95% limit of mean_error."}
      - {name: mean_error_high, description: "Upper 95% limit of mean_error."}
      - {name: mean_absolute_error, description: "With `actual`, the mean size of that error."}
      - {name: mean_absolute_error_low, description: "Lower 95% limit of mean_absolute_error."}
      - {name: mean_absolute_error_high, description: "Upper 95% limit of mean_absolute_error."}
      - {name: undefined_reason, description: "Why the group has no mean or median, where it has none."}

  - name: amount_gaps
    description: One row per amount, segment, attribute, group and measure, against the reference.
    config: {meta: {holds: aggregates}}
    data_tests:
      - fairtab.grain: {arguments: {columns: [model, segment, attribute, group_name, measure]}}
    columns:
      - {name: model, description: "The amount's name."}
      - {name: segment, description: "all, or a value of `by`."}
      - {name: attribute, description: "A group column, an intersection such as race × sex, or all."}
      - {name: group_name, description: "The group; (missing) where it is unknown, all for everyone."}
      - {name: measure, description: "mean, median, adjusted, error or absolute_error."}
      - {name: reference_group, description: "The group that this one is compared with."}
      - {name: difference, description: "The group's value less the reference's, in the amount's unit."}
      - {name: difference_low, description: "Lower 95% limit of difference."}
      - {name: difference_high, description: "Upper 95% limit of difference."}
      - {name: ratio, description: "The group's value over the reference's."}
      - {name: ratio_low, description: "Lower 95% limit of ratio."}
      - {name: ratio_high, description: "Upper 95% limit of ratio."}
      - {name: standardised, description: "The difference over the two groups' pooled standard deviation."}
      - {name: verdict, description: "pass, fail, inconclusive or undefined; NULL where the measure has no limit."}
      - {name: is_real_gap, description: "Whether chance cannot explain the gap, allowing for the number of comparisons."}
      - {name: worse_off, description: "The group that the gap harms."}
      - {name: percent_below, description: "The reference's value less the group's, as a percentage of the reference's: a pay gap."}
      - {name: reaches_five_percent, description: "Whether the means differ by 5% of the reference's. It makes no allowance for chance."}
      - {name: undefined_reason, description: "Why the difference or the ratio is NULL, where it is."}

  - name: quartile_shares
    description: One row per amount, segment, attribute, group and quarter of everyone.
    config: {meta: {holds: aggregates}}
    data_tests:
      - fairtab.grain: {arguments: {columns: [model, segment, attribute, group_name, quartile]}}
    columns:
      - {name: model, description: "The amount's name."}
      - {name: segment, description: "all, or a value of `by`."}
      - {name: attribute, description: "A group column, an intersection such as race × sex, or all."}
      - {name: group_name, description: "The group; (missing) where it is unknown, all for everyone."}
      - {name: quartile, description: "1 is the quarter with the lowest amounts."}
      - {name: share, description: "The group's share of that quarter."}
      - {name: share_of_group, description: "The share of the group that is in that quarter."}
