"""Construction and storage of the watchlist index."""
