"""Dask, devices and retries: running jobs, whatever they are."""
