"""Reading and writing of files: package resources, caches, YAML and CSV."""
