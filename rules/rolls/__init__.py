"""Checks, contests, calls, attacks and actions."""
