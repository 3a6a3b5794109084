"""The seam where the local table sets dice and watches events. The live bot uses it as it is."""

from collections.abc import Sequence

from rules.dice import Dice
from rules.errors import Refusal
from rules.events import Event


class Stage:
    def dice(self, stream: Dice) -> Dice:
        return stream

    def happened(self, events: Sequence[Event]) -> None:
        """These are committed."""

    def refused(self, refusal: Refusal) -> None:
        """A user has been told this."""
