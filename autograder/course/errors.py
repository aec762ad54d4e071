"""The error that commands show without a traceback."""

import difflib
from collections.abc import Iterable


class XorkitError(Exception):
    """Something a person must put right. The message names the cause and the next action."""


def nearest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the closest valid name, or all of them if none is close."""
    names = list(valid)
    close = difflib.get_close_matches(name, names, n=1, cutoff=0.5)
    return f"Did you mean '{close[0]}'?" if close else f"Valid names: {', '.join(names)}."
