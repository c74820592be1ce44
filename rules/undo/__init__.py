"""Taking a change back, by replaying the changes that came after it."""
