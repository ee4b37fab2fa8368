"""Running a study: missing shards go to workers, and their Parquet files to the one writer."""
