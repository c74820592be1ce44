"""Characters, tables and their things, and the effects by which they change."""
