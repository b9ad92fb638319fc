"""The supplier's record: sources, decisions, versions and the inbox."""
