"""Passport: from a business's own records to a signed profile, and from there to an inquiry."""
