"""Jobs that run on a schedule, and the record of their runs."""
