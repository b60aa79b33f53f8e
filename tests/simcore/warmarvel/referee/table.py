"""The figures on the table, whose side they are on, whom they can reach, and whose leadership counts."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tests.simcore.warmarvel.referee.ground import ground_of

UNPRINTED = ("Brawl", "Charge", "Grapple", "Escape", "Help", "Mass Assault", "Sneak")  # the first deeds of everyone
USUAL_RANGES = {"Blast": None, "Mental Blast": None, "Attack Area": None, "Reach": 1}  # None: the setting; others 0
FASTEST = 126  # the most movement that Specials can give


class Deed(NamedTuple):
    number: int
    kind: str
    range: int = 0
    skill: Any = None  # None unless it is printed

    def option(self, name, default=None):
        value = getattr(self.skill, name, None)
        return default if value is None else value

    @property
    def marks(self):
        """Its kind and its tags."""
        mental = self.kind == "Mental Blast" or (self.kind == "KO" and self.option("vs") == "willpower")
        return {self.kind, "mental" if mental else "physical", self.option("tag", self.kind)}

    @property
    def is_area(self):
        return self.kind == "Attack Area" or self.option("radius") is not None

    @property
    def is_plain(self):
        limited = self.option("uses") or self.option("recharge")
        return not (limited or self.option("targets", 1) > 1 or self.option("after_move"))


@dataclass(eq=False)
class Piece:
    number: int
    team: int  # allied teams count one by one
    side: int
    printed: Any = field(repr=False)
    deeds: list[Deed] = field(repr=False)
    health: int = 0
    full_health: int = 0
    start: tuple[int, int] = (0, 0)
    area: tuple[float, float] | None = None  # None until it arrives
    flying: bool = False
    helped: bool = False
    acted: int = 0  # actions this turn
    attacking: bool = False
    turns_begun: int = 0
    turns_ended: int = 0
    holder: "Piece | None" = field(default=None, repr=False)
    grip: Deed | None = None  # what its holder holds it with
    sneaks_tried: set = field(default_factory=set)
    uses: list = field(default_factory=list, repr=False)  # each attack that it made, and in which of its turns
    lingering: dict = field(default_factory=dict, repr=False)  # afflictions and drains, with the last turn of each
    modifiers: list = field(default_factory=list, repr=False)  # these two are as the action began
    immunities: set = field(default_factory=set, repr=False)

    @property
    def standing(self):
        return self.health >= 1

    @property
    def actions_left(self):
        return next((power.count for power in self.powers("Actions")), 1) - self.acted

    @property
    def gripped_by(self):
        """Its holder, unless the hold needs none."""
        return self.holder if self.holder and self.grip.option("lasts") != "escape" else None

    def powers(self, kind):
        return [power for power in self.printed.powers if type(power).__name__ == kind]

    def basic(self, kind):
        return self.deeds[UNPRINTED.index(kind)]

    def skill(self, kind):
        return next((deed for deed in self.deeds if deed.skill and deed.kind == kind), None)


class Table:
    def __init__(self, matchup):
        self.settings, self.first = matchup.settings, matchup.first
        seated = [(side, team) for side, each in enumerate(matchup.teams) for team in getattr(each, "members", [each])]
        self.sides, self.teams = zip(*seated, strict=True)
        figures = [(team, figure) for team, roster in enumerate(self.teams) for figure in roster.figures]
        self.pieces = [
            Piece(n, team, self.sides[team], each, self._deeds(each)) for n, (team, each) in enumerate(figures)
        ]
        self.squads = [[piece for piece in self.pieces if piece.team == team] for team in range(len(self.teams))]
        self.leaders = [
            None if roster.leader is None else squad[roster.leader]
            for roster, squad in zip(self.teams, self.squads, strict=True)
        ]
        self.leaderships = {team: roster.leadership for team, roster in enumerate(self.teams) if roster.leadership}
        self.in_force = dict(self.leaderships)
        self.turn_order = []
        self.ground = ground_of(self.settings)
        self.holders = []  # the sides in the scenario's area, as each round ended
        self.seen = Counter()  # which rules the battle has met

    def _deeds(self, figure):
        deeds = [Deed(number, kind) for number, kind in enumerate(UNPRINTED)]
        for skill in figure.skills:
            ranges = (skill.range, USUAL_RANGES.get(skill.kind, 0), self.settings.default_range)
            deeds.append(Deed(len(deeds), str(skill.kind), next(each for each in ranges if each is not None), skill))
        return deeds

    def saw(self, rule, happened=True):
        self.seen[rule] += bool(happened)

    def ready(self, team):
        return [piece for piece in self.squads[team] if piece.standing and piece.area and piece.actions_left]

    def teams_left(self):
        return [team for team, squad in enumerate(self.squads) if any(piece.standing for piece in squad)]

    def sides_left(self):
        return sorted({piece.side for piece in self.pieces if piece.standing})

    def present(self):
        """Those who stand on the table."""
        return [piece for piece in self.pieces if piece.standing and piece.area]

    def over(self):
        return len(self.sides_left()) < 2

    def friends(self, one, other):
        return one.side == other.side

    def out_of_touch(self, piece, deed, target):
        """From the ground, nothing of range 0 but Reach touches a figure in the air."""
        return target.flying and not piece.flying and deed.range == 0 and deed.kind != "Reach"

    def reaches(self, piece, deed, target):
        near = self.ground.within(piece.area, target.area, deed.range) and not self.out_of_touch(piece, deed, target)
        return near and (piece.flying or target.flying or self.ground.sees(piece.area, target.area))

    def can_be_helped(self, piece):
        return self.may_rise(piece) and "help" not in piece.immunities

    def may_rise(self, piece):
        hunted = any(self.led(team, "Strike Team") for team in self.in_force if self.sides[team] != piece.side)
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
            if modifier.stat == stat
            and (team == piece.team if modifier.side == "team" else self.sides[team] != piece.side)
        ]

    def number(self, piece, stat, printed, least=0):
        """Health, movement or Heal, after Specials."""
        return max(least, printed + sum(change.pips for change in self.specials(piece, stat)))

    def movement(self, piece):
        return min(self.number(piece, "movement", piece.printed.movement), FASTEST)

    def places(self):
        return {piece.number: (piece.area, piece.flying) for piece in self.pieces}
