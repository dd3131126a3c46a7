models:
  - {name: group_counts, description: "model_counts, with each row under every group and segment that it belongs to."}
  - {name: group_totals, description: "group_counts without scores and people."}
  - {name: group_scores, description: "group_counts added up to one row per group, score and flag."}
  - {name: group_shares, description: "One row per group and metric, with its two counts and effective size."}
