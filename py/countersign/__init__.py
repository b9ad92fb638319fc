"""An agent prepares; a person countersigns."""
