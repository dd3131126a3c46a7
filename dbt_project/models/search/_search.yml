# The search for subgroups, in this order.
models:
  - {name: search_labels, description: "One row per searched column and spelling, with its condition."}
  - {name: search_conditions, description: "One row per condition that is common enough to search."}
  - {name: search_profile, description: "How large the search would be."}
  - {name: search_cells, description: "One row per model, combination of conditions, flag, outcome and person."}
  - {name: search_conjunctions, description: "search_cells under each conjunction of conditions."}
  - {name: search_counts, description: "One row per model, limited metric and conjunction of conditions."}
  - {name: subgroup_tests, description: "One row per candidate subgroup and what it is tested against."}
  - {name: outlying_subgroups, description: "One row per subgroup that stands out from everyone else."}
  - {name: place_counts, description: "One row per known group and place, with its peers' counts."}
  - {name: peer_tests, description: "One row per group in a place, and whom it is set against there."}
  - {name: peer_gaps, description: "One row per notable peer test, with its verdict."}
  - {name: new_peer_gaps, description: "One row per subgroup that stands out from its peers."}
  - {name: subgroup_concerns, description: "The rows that the search adds to concerns."}

  - name: subgroups
    description: One row per supplied model, limited metric and subgroup that the search lists.
    config: {meta: {holds: aggregates}}
    data_tests:
      - fairtab.grain: {arguments: {columns: [model, metric, subgroup]}}
    columns:
      - &model
        name: model
        description: The model's name.
        data_tests:
          - relationships: {arguments: {to: "ref('fairtab', 'audit_models')", field: model}}
      - {name: metric, description: "The rate's name."}
      - {name: subgroup, description: "Its conditions, such as sex = F and shift = night."}
      - {name: numerator, description: "The rate's numerator in the subgroup."}
      - {name: denominator, description: "The rate's denominator in the subgroup."}
      - {name: rate, description: "The subgroup's rate. It was picked for being extreme, so it tends to overstate the gap."}
      - {name: rate_low, description: "Lower 95% limit of rate."}
      - {name: rate_high, description: "Upper 95% limit of rate."}
      - {name: rest_rate, description: "The rate of everyone else."}
      - {name: found_against, description: "everyone or peers: whom it stands out from. p_value, is_worse and z are against those."}
      - {name: p_value, description: "Fisher's two-sided p, before allowing for the number of candidates."}
      - {name: is_worse, description: "Whether the difference harms the subgroup."}
      - {name: involves_group, description: "Whether a condition names a known group of a group column."}
      - {name: differs_from_parents, description: "False where it is listed only for its gap to its peers, or as the surest of some that are worse off."}
      - {name: peers, description: "Where it involves a group, its other conditions, with the other group where it is set against one; all where it has none."}
      - {name: peer_rate, description: "The rate of those who meet those, but are of another known group. Where a column is held equal, they are weighted to the subgroup's mix."}
      - {name: difference, description: "rate less peer_rate."}
      - {name: difference_low, description: "Lower 95% limit of difference."}
      - {name: difference_high, description: "Upper 95% limit of difference."}
      - {name: verdict, description: "Of the gap to those peers, against the metric's limit, allowing for the number of candidates."}
      - {name: z, description: "The gap, in standard errors."}
      - {name: conditions, description: "The conditions as JSON, by column; null for one that is held equal."}
      - {name: peer_conditions, description: "Those of its peers, likewise."}

  - name: subgroup_searches
    description: One row per supplied model and limited metric that was searched.
    config: {meta: {holds: aggregates}}
    data_tests:
      - fairtab.grain: {arguments: {columns: [model, metric]}}
    columns:
      - *model
      - {name: metric, description: "The rate's name."}
      - {name: candidates, description: "Subgroups with 30 or more in the rate's denominator, inside and outside."}
      - {name: significant, description: "Those that differ from everyone else."}
      - {name: listed, description: "Those in subgroups."}
      - {name: tests, description: "What each p is multiplied by: the candidates of all metrics, times the number of models."}
