"""The buyer's record: a received Passport, an inquiry being drafted, and the outbox."""
