"""A whole battle: its rounds, whose turn it is, who acts, and how it ends."""

from collections import deque

from tests.simcore.warmarvel.referee import powers, scenario, simple
from tests.simcore.warmarvel.referee.actions import carry_out, run
from tests.simcore.warmarvel.referee.setup import set_up, turn_orders
from tests.simcore.warmarvel.referee.table import Table
from tests.simcore.warmarvel.referee.telling import Foul, Telling, require

DRAW, TIMEOUT = -1, -2
ENDS_AN_ACTION = ("act", "run", "turn", "round", "final")


def judge(matchup, events, record):
    """Raise `Foul` unless the events and the record, a dict of plain values, are a battle by the rules.

    Returns how often each rule was met.
    """
    table, fouls = Table(matchup), [(-1, "no turn order fits the record, with Initiative first")]
    turns = [event["member"] for event in events if event["kind"] == "turn" and event["round"] == 1]
    for turn_order in turn_orders(table, record["place"], turns):
        battle = Battle(matchup, events, turn_order)
        try:
            battle.follow(record)
        except Foul as foul:
            told = len(events) - len(battle.events)
            fouls.append((told, "\n".join([f"{foul}, by event {told}:", *map(str, events[max(0, told - 16) : told])])))
        else:
            return table.seen + battle.table.seen
    raise Foul(max(fouls)[1])


class Battle:
    def __init__(self, matchup, events, turn_order):
        self.table, self.tactics, self.events = Table(matchup), matchup.tactics, deque(events)
        self.table.turn_order = turn_order
        self.winners = set()  # by a scenario's rule
        self.order, self.round, self.actions = [], 0, 0

    def follow(self, record):
        table, starts = self.table, self._take_while(lambda kind: kind == "start")
        set_up(table, starts)
        self.order = simple.acting_order(table, [table.pieces[start["figure"]] for start in starts])
        while not table.over() and not self.winners:
            self._expect(kind="round", round=self.round, health=self._healths())
            if self.round == table.settings.max_rounds:
                break
            self.round += 1
            for team in table.turn_order:
                if table.sides[team] in table.sides_left() and not table.over():
                    self._turn(team)
            if not table.over():
                self.winners = scenario.round_winners(table, self.round)
        self._finish(record)

    def _turn(self, team):
        table, squad, side = self.table, self.table.squads[team], self.table.sides[team]
        for piece in squad:
            piece.acted = 0
            piece.turns_begun += 1
        if any(piece.standing or powers.will_revive(table, piece) for piece in squad):
            self._begin_turn(team)
        fallen = {piece for piece in squad if not piece.standing}
        if table.ready(team):
            (self._simple_turn if self.tactics[side] == "simple" else self._free_turn)(team)
        table.saw("acted once helped", any(piece.acted for piece in fallen))
        for piece in squad:
            self.actions += piece.acted
            piece.turns_ended += 1

    def _begin_turn(self, team):
        table = self.table
        told = self._telling(kind="turn", team=table.sides[team], member=team, round=self.round)
        scenario.arrive(table, told, team, self.round)
        before = table.places()
        powers.regenerate(table, told, team)
        told.close(before, table.places())
        table.review_leadership()

    def _simple_turn(self, team):
        for piece in self.order:
            while piece in self.table.ready(team) and not self.table.over():
                told = self._next_action([piece])
                simple.require_obeyed(self.table, told, self.order)
                carry_out(self.table, told)

    def _free_turn(self, team):
        """The order is the tactic's own, so only those who stand throughout the turn are sure to act."""
        table = self.table
        due = set(table.ready(team))
        while self._next_is("act", "run") and not table.over():
            self.before_action(table.pieces[self.events[0]["figure"]])
            ran = self._next_is("run") and self._telling(kind="run")
            told = self._next_action(table.ready(team))
            if ran:
                run(table, ran, told.act)
            carry_out(table, told)
            due &= set(table.ready(team))
        require(not due or table.over(), f"{due} must act")

    def before_action(self, piece):
        """A subclass may look at the table here, as a figure that does not play `simple` is about to act."""

    def _next_is(self, *kinds):
        return self.events and self.events[0]["kind"] in kinds

    def _next_action(self, actors):
        told = self._telling(kind="act")
        require(told.act["figure"] in [piece.number for piece in actors], f"only one of {actors} may act")
        return told

    def _telling(self, **known):
        return Telling([self._expect(**known), *self._take_while(lambda kind: kind not in ENDS_AN_ACTION)])

    def _finish(self, record):
        table, sides = self.table, range(len(self.tactics))
        finals = [
            {"kind": "final", "figure": p.number, "health": max(p.health, 0), "standing": p.standing}
            for p in table.pieces
        ]
        require(len(self.events) == len(finals) and all(final in self.events for final in finals), f"it ends {finals}")
        left = sorted(self.winners) or table.sides_left()
        sharing = left if len(left) > 1 else table.sides_left()
        winner = TIMEOUT if not (table.over() or self.winners) else left[0] if len(left) == 1 else DRAW
        table.saw("two wins at once", len(self.winners) > 1)
        table.saw({TIMEOUT: "time-out", DRAW: "draw"}.get(winner, "win"))
        true = {
            "winner": winner,
            "rounds": self.round,
            "actions": self.actions,
            "standing": [side in sharing for side in sides],
            "figures": [len(self._standing(side)) for side in sides],
            "health": self._healths(),
        }
        require(true.items() <= record.items(), f"the record should be {true}, not {record}")

    def _healths(self):
        return [sum(piece.health for piece in self._standing(side)) for side in range(len(self.tactics))]

    def _standing(self, side):
        return [piece for piece in self.table.pieces if piece.side == side and piece.standing]

    def _expect(self, **known):
        event = self.events.popleft() if self.events else {}
        require(known.items() <= event.items(), f"expected {known}")
        return event

    def _take_while(self, wanted):
        taken = []
        while self.events and wanted(self.events[0]["kind"]):
            taken.append(self.events.popleft())
        return taken
