"""The figures on the table, whose side they are on, how far apart they are, and whose leadership counts."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

UNPRINTED = ("Brawl", "Charge", "Grapple", "Escape", "Help", "Mass Assault", "Sneak")  # the first deeds of everyone
USUAL_RANGES = {"Blast": None, "Mental Blast": None, "Attack Area": None, "Reach": 1}  # None: the setting; others 0


class Deed(NamedTuple):
    number: int
    kind: str
    range: int = 0
    skill: Any = None  # None unless it is printed

    def option(self, name, default=None):
        value = getattr(self.skill, name, None)
        return default if value is None else value


@dataclass(eq=False)
class Piece:
    number: int
    team: int
    printed: Any = field(repr=False)
    deeds: list[Deed] = field(repr=False)
    health: int = 0
    full_health: int = 0
    area: tuple[int, int] = (0, 0)
    flying: bool = False
    helped: bool = False
    acted: bool = False
    holder: "Piece | None" = field(default=None, repr=False)
    grip: Deed | None = None  # what its holder holds it with
    sneaks_tried: set = field(default_factory=set)

    @property
    def standing(self):
        return self.health >= 1

    def basic(self, kind):
        return self.deeds[UNPRINTED.index(kind)]

    def skill(self, kind):
        return next((deed for deed in self.deeds if deed.skill and deed.kind == kind), None)


class Table:
    def __init__(self, matchup):
        self.teams, self.settings = matchup.teams, matchup.settings
        figures = [(team, figure) for team, roster in enumerate(self.teams) for figure in roster.figures]
        self.pieces = [Piece(n, team, figure, self._deeds(figure)) for n, (team, figure) in enumerate(figures)]
        self.squads = [[piece for piece in self.pieces if piece.team == team] for team in range(len(self.teams))]
        self.leaders = [
            None if roster.leader is None else squad[roster.leader]
            for roster, squad in zip(self.teams, self.squads, strict=True)
        ]
        self.leaderships = {team: roster.leadership for team, roster in enumerate(self.teams) if roster.leadership}
        self.in_force = dict(self.leaderships)
        self.turn_order = []
        self.seen = Counter()  # which rules the battle has met

    def _deeds(self, figure):
        deeds = [Deed(number, kind) for number, kind in enumerate(UNPRINTED)]
        for skill in figure.skills:
            ranges = (skill.range, USUAL_RANGES.get(skill.kind, 0), self.settings.default_range)
            deeds.append(Deed(len(deeds), str(skill.kind), next(each for each in ranges if each is not None), skill))
        return deeds

    def saw(self, rule, happened=True):
        self.seen[rule] += bool(happened)

    def standing(self, team):
        return [piece for piece in self.squads[team] if piece.standing]

    def teams_left(self):
        return [team for team, squad in enumerate(self.squads) if any(piece.standing for piece in squad)]

    def over(self):
        return len(self.teams_left()) < 2

    def friends(self, one, other):
        return one.team == other.team

    def distance(self, area, other):
        return max(abs(area[0] - other[0]), abs(area[1] - other[1]))

    def on_board(self, area):
        return 0 <= area[0] < self.settings.board.width and 0 <= area[1] < self.settings.board.depth

    def out_of_touch(self, piece, deed, target):
        """From the ground, nothing of range 0 but Reach touches a figure in the air."""
        return target.flying and not piece.flying and deed.range == 0 and deed.kind != "Reach"

    def reaches(self, piece, deed, target):
        return self.distance(piece.area, target.area) <= deed.range and not self.out_of_touch(piece, deed, target)

    def can_be_helped(self, piece):
        hunted = any(self.led(team, "Strike Team") for team in self.in_force if team != piece.team)
        return piece.health == 0 and not piece.helped and not hunted

    def led(self, team, skill):
        return team in self.in_force and self.in_force[team].skill == skill

    def review_leadership(self):
        """Called between actions, so a leadership skill outlasts the action that ends it."""
        if self.settings.leadership_lasts == "battle":
            lasting = self.teams_left()
        else:
            lasting = [team for team in self.leaderships if self.leaders[team].standing]
        now = {team: leadership for team, leadership in self.leaderships.items() if team in lasting}
        self.saw("leadership lapsed", self.in_force.keys() - now.keys() and not self.over())
        self.saw("leadership returned", now.keys() - self.in_force.keys())
        self.in_force = now

    def specials(self, piece, stat):
        """The changes that Specials make to this stat of this figure."""
        return [
            modifier.change
            for team, leadership in self.in_force.items()
            for modifier in leadership.modifiers
            if modifier.stat == stat and (modifier.side == "team") == (team == piece.team)
        ]

    def number(self, piece, stat, printed, least=0):
        """Health, movement or Heal, after Specials."""
        return max(least, printed + sum(change.pips for change in self.specials(piece, stat)))

    def movement(self, piece):
        return self.number(piece, "movement", piece.printed.movement)

    def places(self):
        return {piece.number: (piece.area, piece.flying) for piece in self.pieces}
