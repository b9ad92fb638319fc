"""The Stock page: a module for each tab."""
