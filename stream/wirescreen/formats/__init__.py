"""Parsers that convert JSON, CSV, ISO 20022, SWIFT MT and Avro messages to payment records."""
