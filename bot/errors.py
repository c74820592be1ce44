"""What goes wrong for the host. Players' errors are rules.errors.Refusal."""


class HostError(Exception):
    """One line for whoever runs the bot: what is wrong and what to do."""
