# The one set of edges behind a group's sweep and calibration, in this order.
models:
  - {name: score_steps, description: "One row per model and distinct score, with its step and band among everyone."}
  - {name: step_counts, description: "One row per group and step, with the people in it and past it."}
  - {name: score_edges, description: "One row per row of step_counts, with the group's own edge and band there."}
