"""The events of one action, which the referee uses up as the rules call for them."""

from collections import Counter


class Foul(AssertionError):
    """The transcript breaks a rule."""


def require(condition, rule):
    if not condition:
        raise Foul(rule)


class Telling:
    """The order of events within an action is free, but each must be called for exactly once."""

    def __init__(self, events):
        self.act, *self.left = events

    def take(self, kind, **known):
        taken = [event for event in self.left if event["kind"] == kind and known.items() <= event.items()]
        self.left = [event for event in self.left if not any(event is each for each in taken)]
        return taken

    def expect(self, kind, **known):
        """Use up one such event. Any other that nothing calls for is found on closing."""
        event = next((each for each in self.left if each["kind"] == kind and known.items() <= each.items()), None)
        require(event, f"expected one {kind} with {known}")
        self.left.remove(event)
        return event

    def roll(self, role, piece, other, pool):
        """The total of a roll that must be made with this pool."""
        dice, pips = pool
        total = self.expect("roll", role=role, figure=piece.number, against=other.number, dice=dice, pips=pips)["total"]
        require(max(dice + pips, 0) <= total <= max(6 * dice + pips, 0), f"{pool} cannot total {total}")
        return total

    def use(self, piece, deed, hit):
        self.expect("use", figure=piece.number, deed=deed.number, hit=hit)

    def places(self):
        """Where each figure that is said to move ends up."""
        moves = [event for event in self.left if event["kind"] == "moved"]
        return {event["figure"]: ((event["x"], event["y"]), event["flying"]) for event in moves}

    def close(self, before, after):
        told = self.places()
        require(before | told == after, f"figures should end at {dict(after.items() - before.items())}, not {told}")
        self.take("moved")
        require(not self.left, f"nothing calls for {dict(Counter(event['kind'] for event in self.left))}")
