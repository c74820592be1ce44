"""Results drawn as messages."""
