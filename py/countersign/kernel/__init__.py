"""Journal, approval and tools. Pure Python that knows no workspace."""
