"""Stock: get a missing item from a nearby shelf."""
