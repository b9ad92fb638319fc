"""The repack that keeps every pin, clears every blocking rule and loses the least."""
