"""One loader for each list format. `list_dispatch` selects the loader from the content of a file."""
