"""A referee's random tables.

`rules.reading.lists` reads each pasted line, and `layouts` gives the ways in which the lines could make rows.
`reading` keeps those that `fitting` can fit to a die: one is saved, several are a question, and none is a
refusal. `drawing` rolls the die, and then the dice and the lists that the entry names.
"""
