"""Running a study: missing shards go to workers, and their Parquet bytes to the one writer."""
