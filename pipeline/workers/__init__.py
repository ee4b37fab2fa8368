"""Places to run jobs: processes on this machine, or a Dask cluster."""
