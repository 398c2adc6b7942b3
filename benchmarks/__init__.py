"""Timings and accuracy tables. Run each from the top folder, as `python -m benchmarks.NAME`."""
