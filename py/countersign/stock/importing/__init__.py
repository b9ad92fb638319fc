"""Stock in: tills' exports and other tables."""
