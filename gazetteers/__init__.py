"""Word lists, territories, default rules and the sample watchlist."""
