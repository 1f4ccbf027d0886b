"""The version of the profile tables. It is apart from `learning.py`, which is slow to import."""

VERSION = 3
"""Raise this when a change to the code changes the tables, or what is in them."""
