name: large
expectations:
  - type: expect_column_values_to_be_between
    kwargs: {column: checked, min_value: 0}
  - type: expect_column_values_to_not_be_null
    kwargs: {column: checked}
  - type: expect_column_values_to_be_in_set
    kwargs: {column: sex, value_set: [s0, s1]}
