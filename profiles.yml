fairtab:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('FAIRTAB_DATABASE', 'exports/audit.duckdb') }}"
      threads: 3
      module_paths: ["."]
      plugins:
        - {module: fairtab.dbt.plugin, alias: fairtab}
      # What may not be stored lives in memory. A table dropped from a file would stay in its free blocks.
      attach:
        - path: ":memory:"
          alias: scratch
      config_options:
        # DuckDB 1.x clients cannot open a file in the 2.0 format.
        storage_compatibility_version: v1.0.0
        autoinstall_known_extensions: false
        # Past this, DuckDB spills to disk, and the plugin allows more where it cannot.
        # Its own default is four fifths of the machine.
        memory_limit: "{{ env_var('FAIRTAB_MEMORY', '1GB') }}"
      settings:
        TimeZone: UTC
