"""Everything that training gives, in one table. Its `record` column says which kind of row each is."""

from typing import Any

from fairtab.dbt.python_models import train


def model(dbt: Any, session: Any) -> Any:
    return train(session, dbt.ref("stg_reading"), dbt.ref("training_rows"), dbt.ref("audit_groups"))
