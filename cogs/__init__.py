"""The commands, one file a group. Each reads: who is asking, load, call a rule, save, show a card."""
