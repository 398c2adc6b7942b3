"""Kafka clients: consumer, transactional producer and topic administration."""
