"""Several people use the bot at random, and every answer is checked. test_monkey.py says how to run it."""
