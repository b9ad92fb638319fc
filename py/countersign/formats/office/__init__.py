"""Spreadsheets as sheets of text, and word processors' documents as text. Each reader loads when its file arrives."""
