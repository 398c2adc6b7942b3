"""Derives the word tables in `gazetteers/tagger/` from their public sources."""
