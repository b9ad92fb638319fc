"""Views and page behaviour that every workspace shares. Runs without a browser."""
