"""What can be said of a business: fields, their values, and when two values agree. Both pages use it."""
