"""Triage of files and trees."""
