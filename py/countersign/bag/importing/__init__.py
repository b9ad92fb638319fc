"""Gear lists in and out."""
