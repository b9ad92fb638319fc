"""Builds and serves the site. Nothing here ships to the browser."""
