"""A whole battle: its rounds, whose turn it is, who acts, and how it ends."""

from collections import deque

from . import simple
from .actions import carry_out
from .setup import set_up
from .table import Table
from .telling import Foul, Telling, require

DRAW, TIMEOUT = -1, -2
ENDS_AN_ACTION = ("act", "turn", "round", "final")


def judge(matchup, events, record):
    """Raise `Foul` unless the events and the record, a dict of plain values, are a battle by the rules.

    Returns how often each rule was met.
    """
    battle = _Battle(matchup, events)
    try:
        battle.follow(record)
    except Foul as foul:
        told = len(events) - len(battle.events)
        raise Foul("\n".join([f"{foul}, by event {told}:", *map(str, events[max(0, told - 16) : told])])) from None
    return +battle.table.seen


class _Battle:
    def __init__(self, matchup, events):
        self.table, self.tactics, self.events = Table(matchup), matchup.tactics, deque(events)
        self.order, self.round, self.actions = [], 0, 0

    def follow(self, record):
        table, starts = self.table, self._take_while(lambda kind: kind == "start")
        set_up(table, starts, record["place"])
        self.order = simple.acting_order(table, [table.pieces[start["figure"]] for start in starts])
        while not table.over():
            self._expect(kind="round", round=self.round, health=self._healths())
            if self.round == table.settings.max_rounds:
                break
            self.round += 1
            for team in table.turn_order:
                if table.standing(team) and not table.over():
                    self._turn(team)
        self._finish(record)

    def _turn(self, team):
        self._expect(kind="turn", team=team, round=self.round)
        for piece in self.table.squads[team]:
            piece.acted = False
        fallen = {piece for piece in self.table.squads[team] if not piece.standing}
        (self._simple_turn if self.tactics[team] == "simple" else self._free_turn)(team)
        self.table.saw("acted once helped", any(piece.acted for piece in fallen))
        self.actions += sum(piece.acted for piece in self.table.squads[team])

    def _simple_turn(self, team):
        for piece in self.order:
            if piece.team == team and piece.standing and not self.table.over():
                told = self._next_action([piece])
                simple.require_obeyed(self.table, told, self.order)
                carry_out(self.table, told)

    def _free_turn(self, team):
        """The order is the tactic's own, so only those who stand throughout the turn are sure to act."""
        due = set(self.table.standing(team))
        while self.events and self.events[0]["kind"] == "act" and not self.table.over():
            carry_out(self.table, self._next_action([piece for piece in self.table.standing(team) if not piece.acted]))
            due = {piece for piece in due if piece.standing and not piece.acted}
        require(not due or self.table.over(), f"{due} must act")

    def _next_action(self, actors):
        act = self._expect(kind="act")
        require(act["figure"] in [piece.number for piece in actors], f"only one of {actors} may act")
        return Telling([act, *self._take_while(lambda kind: kind not in ENDS_AN_ACTION)])

    def _finish(self, record):
        table, teams = self.table, range(len(self.table.teams))
        finals = [
            {"kind": "final", "figure": p.number, "health": max(p.health, 0), "standing": p.standing}
            for p in table.pieces
        ]
        require(len(self.events) == len(finals) and all(final in self.events for final in finals), f"it ends {finals}")
        left = table.teams_left()
        winner = TIMEOUT if not table.over() else left[0] if left else DRAW
        table.saw({TIMEOUT: "time-out", DRAW: "draw"}.get(winner, "win"))
        true = {
            "winner": winner,
            "rounds": self.round,
            "actions": self.actions,
            "standing": [team in left for team in teams],
            "figures": [len(table.standing(team)) for team in teams],
            "health": self._healths(),
        }
        require(true.items() <= record.items(), f"the record should be {true}, not {record}")

    def _healths(self):
        return [sum(piece.health for piece in squad if piece.standing) for squad in self.table.squads]

    def _expect(self, **known):
        event = self.events.popleft() if self.events else {}
        require(known.items() <= event.items(), f"expected {known}")
        return event

    def _take_while(self, wanted):
        taken = []
        while self.events and wanted(self.events[0]["kind"]):
            taken.append(self.events.popleft())
        return taken
