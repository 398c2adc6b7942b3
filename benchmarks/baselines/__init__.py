"""The baselines that the benchmarks compare wirescreen with."""
