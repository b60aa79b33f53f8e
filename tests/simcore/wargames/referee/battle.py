"""Following a battle: turns, tokens, captives, the end and the score."""

import math
from collections import Counter
from fractions import Fraction

from simcore.wargames.model.abilities import ABILITIES
from tests.simcore.wargames.referee import fighting
from tests.simcore.wargames.referee.action import BRAINWASH, MOVE, Action
from tests.simcore.wargames.referee.table import SLACK, Piece, Table, point

_NAMES = [None, *(ability.name for ability in ABILITIES)]
_ONE_CLICK = ("pushing", "critical miss", "Venom", "Ram", "Pole Arm", "shake off", "Magic Retaliation")


class Referee:
    """`follow` raises `AssertionError` at the first breach. `seen` counts what it has had to judge."""

    def __init__(self, matchup):
        self.table, self.seen = Table(matchup), Counter()
        self.figures, self.costs = self.table.figures, [sum(f.points for f in army.figures) for army in matchup.teams]
        self.build = matchup.settings.build or 100 * math.ceil(max(self.costs) / 100)
        self.seats, self.turns, self.team, self.actions = [], 0, None, 0
        self.action, self.tried, self.moved = None, set(), set()
        self.kills = []  # each eliminated figure, with the teams that share its cost

    def follow(self, events):
        for event in events:
            if judge := getattr(self, "_" + event["kind"], None):
                try:
                    judge(event)
                except AssertionError as breach:
                    raise AssertionError(f"{breach} at {event}, in {self.action and self.action.order}") from breach
        return self

    @property
    def sides_fighting(self):
        return {figure.owner for figure in self.figures if figure.fights or figure.awaited}

    def _seat(self, event):
        self.seats.append(event["team"])
        self.table.edges[event["team"]] = event["edge"]
        fixed = self.table.settings.scenario.edges
        assert not fixed or fixed[event["team"]] == event["edge"], "seated at the wrong edge"

    def _terrain(self, event):
        self.table.pieces.append(Piece(event))

    def _placed(self, event):
        figure = self.figures[event["figure"]]
        assert figure.spot is None and figure.eliminated == (event["cause"] == "Necromancy")
        if figure.eliminated and self.table.settings.kills_score == "at_end":
            self.kills = [kill for kill in self.kills if kill[0] is not figure]
        if figure.awaited:
            self._enter(figure, event)
        figure.spot, figure.facing, figure.eliminated = point(event["at"]), point(event["facing"]), False
        assert event["cause"] != "start" or self.table.at_home(figure), "set up outside the starting area"
        self._let_go(figure)
        self.seen[event["cause"]] += 1

    def _enter(self, figure, event):
        entrance, spot = figure.printed.entrance, point(event["at"])
        cause = "arrived" if entrance.round > 1 else "posted" if entrance.at else "start"
        assert event["cause"] == cause, "came in the wrong way"
        if cause == "arrived":
            assert figure.owner == self.team and self.round == entrance.round and not self.action, "arrived out of turn"
        if cause != "start":
            wanted = point(entrance.at) if entrance.at else self.table.middle_of_home(figure)
            taken = any(abs(each.spot - wanted) < self.table.settings.base + SLACK for each in self.table.standing)
            barred = self.table.inside(wanted, "blocking", "deep")
            assert taken or barred or abs(spot - wanted) < SLACK, "came in at the wrong place"
            assert all(abs(each.spot - spot) > self.table.settings.base - SLACK for each in self.table.standing)
        figure.awaited = False

    @property
    def round(self):
        return (self.turns - 1) // len(self.seats) + 1

    def _let_go(self, captive):
        for figure in self.figures:
            if figure.captive is captive:
                figure.captive = None

    def _begin(self, event):
        self.close_action()
        assert len(self.sides_fighting) > 1 or not self.turns, "played on after the end"
        late = [each for each in self.figures if each.awaited and each.printed.entrance.round <= max(self.round, 1)]
        assert not any(each.owner == self.team or each.printed.entrance.round == 1 for each in late), "never came in"
        for dial in (dial for figure in self.figures for dial in figure.dials):
            if dial.figure.owner == self.team and not dial.acted:
                dial.tokens = dial.run = 0
            dial.acted = False
        rounds, place = divmod(self.turns, len(self.seats))
        assert (event["round"], event["team"]) == (rounds + 1, self.seats[place]), "out of turn"
        assert rounds < self.table.settings.max_rounds
        self.turns, self.team, self.left, self.moved = self.turns + 1, event["team"], self.build // 100, set()

    def _order(self, event):
        self.close_action()
        assert len(self.sides_fighting) > 1, "played on after the end"
        self.action = Action(self.table, event, _NAMES[event["using"]])

    def _refused(self, event):
        assert not self.action or not (self.action.blows or self.action.broke_away), "refused after dice were rolled"
        if self.action and (self.action.kind != MOVE or len(self.action.members) > 1) and not self.action.order["dash"]:
            self.seen["illegal order"] += 1  # rather than a walk that got nowhere
        self.action = None

    def objects(self):
        """Return whether the order that has just been given breaks a rule."""
        action = self.action
        if action.kind == BRAINWASH and action.dial.figure.captive in self.tried:
            return not self.table.settings.brainwash_retry
        return bool(action.faults) or not action.could_attack()

    def close_action(self):
        if action := self.action:
            assert not action.faults, action.faults
            assert not action.damage_owed(), "a hit did no damage"
            assert not action.fumbled or action.dial.figure.spot is None or not action.dial.life, "a free critical miss"
            assert all(member.acted for member in action.members), "no token was given"
            action.check_together()
            assert not any(member.pushed and member.life and member.figure.spot for member in action.members), (
                "a free push"
            )
            self.left -= not action.free
            assert self.left >= 0, "too many actions"
            self.actions += 1
            self.seen[action.kind, len(action.members) > 1] += 1
            self.seen[action.using] += 1
            if action.kind == MOVE or action.order["dash"] or action.using or self.actions == 1:
                self.table.check_bases()
        self.action = None
        for figure in self.table.standing:
            assert not figure.should_fall, "still standing past its last click"
            assert not (figure.captive and figure.has(*fighting.UNTAKEABLE)), "kept a captive that it must lose"
        assert all(figure.spot is not None for figure in self.figures if figure.captive), (
            "a fallen captor kept its captive"
        )

    def _token(self, event):
        dial = self.figures[event["figure"]].dials[event["section"]]
        if event["cause"] == "action":
            assert dial in self.action.members and dial.figure.owner == self.team and not dial.acted, (
                "acted out of turn"
            )
            dial.acted, dial.run = True, dial.run + 1
            assert dial.run <= 2, "a third action running"
            if self.action.kind == MOVE:
                assert dial.figure not in self.moved, "moved twice in a turn"
                self.moved.add(dial.figure)
        dial.tokens += 1
        assert dial.tokens == event["tokens"] <= 2, "the wrong number of tokens"
        dial.pushed = dial.tokens == 2

    def _break_away(self, event):
        self.action.break_away(event)

    def _move(self, event):
        self.action.move(event)

    def _turn(self, event):
        figure = self.figures[event["figure"]]
        assert event["cause"] != "free spin" or (not figure.printed.mounted and self.table.foes_touching(figure, SLACK))
        assert event["cause"] != "Nimble" or figure.has("Nimble")
        if event["cause"] == "move":
            self.action.turn(figure)
        figure.facing = point(event["facing"])

    def _attack(self, event):
        self.action.attack(event)

    def _roll(self, event):
        if event["reason"] == "Command":
            assert self.figures[event["figure"]].has("Command") and self.figures[event["figure"]].owner == self.team
            self.left += event["roll"] == 6
        else:
            self.action.roll(event)

    def _dial(self, event):
        dial, cause = self.figures[event["figure"]].dials[event["section"]], event["cause"]
        turned = event["click"] - dial.click
        assert event["before"] == dial.click and event["click"] >= 0
        if cause == "attack":
            assert turned == self.action.damage_owed().pop(dial, None), "the wrong damage"
        elif cause in _ONE_CLICK:
            assert turned == 1
            assert cause in _ONE_CLICK[:2] or not dial.has("Toughness", "Invulnerability"), "a defence was ignored"
        else:
            assert (turned < 0 and not dial.has("Invulnerability")) or cause == "Necromancy", "an illegal healing"
            assert not dial.figure.multi
        if cause == "pushing":
            assert dial.pushed
            dial.pushed = False
        if cause == "critical miss":
            assert dial is self.action.dial and self.action.fumbled
            self.action.fumbled = False
        dial.click = event["click"]
        self.seen[cause] += 1

    def _harm(self, event):
        source, victim = self.figures[event["figure"]], self.figures[event["target"]]
        if source.owner != victim.owner:
            victim.blamed = source.owner

    def _leaves(self, figure):
        figure.spot, figure.ever_left = None, True

    def _eliminated(self, event):
        figure = self.figures[event["figure"]]
        assert figure.should_fall or any(each.captive is figure and each.has("Berserk") for each in self.figures)
        figure.eliminated = True
        credited = figure.blamed if figure.former_owner is None else figure.former_owner
        opponents = [team for team in self.seats if team != figure.owner]
        self.kills.append((figure, opponents if credited is None else [credited]))
        self._leaves(figure)
        self._let_go(figure)

    def _captured(self, event):
        captor, captive = self.figures[event["figure"]], self.figures[event["target"]]
        assert self.action.kind == fighting.CAPTURE and self.action.blows[0]["hit"]
        captor.captive, captive.blamed = captive, captor.owner
        self.tried.discard(captive)
        self._leaves(captive)

    def _brainwash(self, event):
        captor, captive = self.figures[event["figure"]], self.figures[event["target"]]
        assert captor.captive is captive and self.table.at_home(captor), "brainwashed away from home"
        assert self.table.settings.brainwash_retry or captive not in self.tried
        self.tried.add(captive)
        assert event["success"] == (event["roll"] >= 7)
        if event["success"]:
            captive.former_owner, captive.owner = captive.owner, captor.owner

    def _score(self, event):
        self.close_action()
        fighting_on = self.sides_fighting
        assert event["round_limit"] == (len(fighting_on) > 1), "ended early"
        assert not event["round_limit"] or self.turns == len(self.seats) * self.table.settings.max_rounds
        points = [0] * len(self.seats)
        for figure, teams in self.kills:
            for team in teams:
                points[team] += Fraction(figure.printed.points, len(teams))
        for figure in self.figures:
            cost, converted = figure.printed.points, figure.former_owner is not None
            if figure.owner in fighting_on and ((converted and figure.spot is not None) or not figure.ever_left):
                points[figure.owner] += cost
            if figure.captive and self.table.at_home(figure):
                points[figure.owner] += 2 * figure.captive.printed.points
        assert event["points"] == list(map(float, points)), f"the score should be {points}"
        ranks = [(scored, -cost) for scored, cost in zip(points, self.costs, strict=True)]
        self.winner = ranks.index(max(ranks)) if ranks.count(max(ranks)) == 1 else -1
        assert event["winner"] == self.winner
