"""The page, drawn from a trip."""
