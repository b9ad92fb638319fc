"""What an agent can do in Bag."""
