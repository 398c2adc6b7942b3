"""Detection of listed parties in payments."""
