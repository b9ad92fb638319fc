"""Readers and writers that more than one workspace needs."""
