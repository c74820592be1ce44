"""Dice that a test writes out in advance."""


class ScriptedDice:
    """Gives the scripted faces in order, and fails on a die of the wrong size or one too many."""

    def __init__(self, **faces):
        self.left = []
        self.add(**faces)

    def add(self, **faces):
        """`add(d20=[16], d6=[1, 2])` queues a d20 and then two d6."""
        self.left += [(int(die[1:]), face) for die, shown in faces.items() for face in shown]

    def __call__(self, sides):
        assert self.left, f"an unscripted d{sides} was rolled"
        expected, face = self.left.pop(0)
        assert sides == expected, f"a d{sides} was rolled where the script has a d{expected}"
        return face
