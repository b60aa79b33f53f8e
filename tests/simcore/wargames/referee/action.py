"""The referee's reading of one action, from its order to its tokens."""

import math
from itertools import combinations, pairwise

from tests.simcore.wargames.referee import fighting
from tests.simcore.wargames.referee.table import SLACK, cut_across, off_segment, point

MOVE, BRAINWASH = 2, 6
_FIXED = {"Flame/Lightning": 1, "Magic Freeze": 1}


def _hindering(dial):
    return ("hindering",) if dial.has("Aquatic") else ("hindering", "shallow")


class Action:
    def __init__(self, table, order, using):
        self.table, self.order, self.kind, self.using = table, order, order["order"], using
        self.dial = table.figures[order["figure"]].dials[order["section"]]
        self.members = [self.dial, *(table.figures[n].dials[0] for n in order["partners"] if n >= 0)]
        self.figures = [member.figure for member in self.members]
        self.free = self.kind == MOVE and len(self.members) == 1 and self.dial.has("Quickness")
        self.engaged = {figure: bool(table.foes_touching(figure)) for figure in self.figures}
        self.speeds = [member.stat("speed") for member in self.members]
        self.forced = max(member.stat("speed") * member.has("Forced March") for member in self.members)
        self.aimed = [table.figures[n] for n in (order["target"], *order["more_targets"]) if n >= 0]
        self.starts = [figure.spot for figure in self.figures]
        self.ends = list(self.starts)
        self.broke_away, self.blows, self.owed, self.fumbled = {}, [], None, False
        self.faults = [*self._faults(), *self._faults_of_rites()]  # they count only if the order is not refused

    def _faults(self):
        if self.using and not self.dial.has(self.using):
            yield "used an ability that it does not show"
        if any(member.tokens >= 2 for member in self.members):
            yield "acted with two tokens"
        if (
            self.order["dash"]
            and self.kind != MOVE
            and self.using not in ("Healing", "Magic Healing")
            and self.kind < 6
        ):
            if not self.dial.has("Bound" if self.kind == fighting.RANGED else "Charge") or len(self.members) > 1:
                yield "moved and attacked with no ability for it"
            if self.engaged[self.dial.figure]:
                yield "charged out of contact"
        if len(self.members) > 1:
            close = self.kind in (fighting.CLOSE, fighting.CAPTURE)
            factions = {figure.printed.faction for figure in self.figures}
            if len(factions) > 1 or factions == {"Mage Spawn"} or any(figure.multi for figure in self.figures):
                yield "a formation of the wrong figures"
            if len(set(self.figures)) < len(self.figures) or len(self.figures) not in ((2, 3) if close else (3, 4, 5)):
                yield "a formation of the wrong size"
            if not close and not self.table.connected(self.figures):
                yield "a formation that does not touch"

    def _faults_of_rites(self):
        actor, target = self.dial.figure, self.aimed[0] if self.aimed else None
        if self.kind == BRAINWASH and not (
            actor.captive and self.table.at_home(actor) and not self.dial.has("Demoralized")
        ):
            yield "brainwashed with no captive, away from home or Demoralized"
        if self.using == "Regeneration" and actor.multi:
            yield "a multi-dial figure regenerated"
        if self.using == "Necromancy" and target:
            if (
                self.engaged[actor]
                or actor.multi
                or target.multi
                or not target.eliminated
                or target.owner != actor.owner
            ):
                yield "an illegal raising"
        elif self.using == "Magic Levitation" and target:
            touches = target in self.table.touching(actor, SLACK)
            if not touches or target.multi or target.has("Magic Immunity"):
                yield "an illegal levitation"

    def could_attack(self):
        """Return whether an order to attack or heal has a legal target from where the figures stand."""
        if self.kind not in (fighting.CLOSE, fighting.RANGED, fighting.CAPTURE):
            return True
        targets = self.table.standing if self.using in ("Sweep", "Shockwave") else self.aimed[:1]
        return any(self._could_attack(each) for each in targets if each is not self.dial.figure and each.spot)

    def _could_attack(self, target):
        try:
            for member in self.members:
                struck = min(target.dials, key=lambda dial: dial.angle_to(member.figure.spot) + 999 * (not dial.life))
                using = self.using if member is self.dial else None
                fighting.check_reach(self.table, member, struck, self.kind, using)
                fighting.defense_values(self.table, member, struck, self.kind, using)
            if self.kind == fighting.CAPTURE:
                fighting.check_capture(self.dial.figure, target)
        except AssertionError:
            return False
        return True

    def break_away(self, event):
        figure = self.table.figures[event["figure"]]
        slips = len(self.members) == 1 and self.dial.has("Charge", "Bound", "Flight")
        assert event["success"] == (event["roll"] >= (2 if slips or figure.printed.mounted or figure.multi else 4))
        self.broke_away[figure] = event["success"]

    def turn(self, figure):
        if (figure.multi or figure.printed.mounted) and self.engaged[figure]:
            assert self.broke_away.get(figure), "turned without breaking away"

    def check_together(self):
        if self.kind == MOVE and len(self.members) > 1:
            joined, reach = self.ends[:1], self.table.settings.base + 0.01 + SLACK
            for end in joined:
                joined += [other for other in self.ends if abs(other - end) <= reach and other not in joined]
            assert len(joined) == len(self.ends), "a formation ended apart"

    def move(self, event):
        table, figure, path = self.table, self.table.figures[event["figure"]], list(map(point, event["path"]))
        assert abs(path[0] - figure.spot) < SLACK, "moved from elsewhere"
        dial = self.members[self.figures.index(figure)] if figure in self.figures else figure.dials[0]
        flies = (
            self.using == "Magic Levitation"
            or (dial.has("Flight") and len(self.members) == 1)
            or (dial.has("Flight") and figure not in self.figures)
        )
        assert sum(abs(b - a) for a, b in pairwise(path)) <= self._allowance(figure, dial, flies) + 0.01, (
            "moved too far"
        )
        if figure in self.figures:
            assert self.broke_away.get(figure, not self.engaged[figure]), "left contact without breaking away"
        if not flies:
            self._check_ground(figure, dial, path)
        figure.spot, figure.facing = path[-1], point(event["facing"])
        assert all(
            abs(each.spot - figure.spot) > table.settings.base - SLACK for each in table.standing if each is not figure
        ), "bases overlap"
        if figure in self.figures:
            self.ends[self.figures.index(figure)] = figure.spot
        assert not (figure in self.figures and dial.has("Demoralized") and table.foes_touching(figure)), (
            "Demoralized, into contact"
        )

    def _allowance(self, figure, dial, flies):
        if self.using == "Magic Levitation":
            return 10
        speed = dial.stat("speed")
        if figure in self.figures and len(self.members) > 1:
            speed = max(min(self.speeds), self.forced)
        elif figure in self.figures and dial.has("Charge", "Bound") and not self.order["dash"]:
            speed *= 2
        starts = zip(self.starts, self.members, strict=True) if figure in self.figures else [(figure.spot, dial)]
        slowed = any(self.table.partly_in(spot, _hindering(each), -SLACK) for spot, each in starts)
        return math.ceil(speed / 2) if slowed and not flies else speed

    def _check_ground(self, figure, dial, path):
        table, base, wades = self.table, self.table.settings.base, not dial.has("Aquatic")
        others = [each.spot for each in table.standing if each is not figure]
        halts = table.pieces and not table.partly_in(path[0], _hindering(dial), SLACK)
        for start, end in pairwise(path):
            if start == end:
                continue
            near = [spot for spot in others if off_segment(spot, start, end) < 2 * base]
            assert all(off_segment(spot, start, end) >= base / 2 - SLACK for spot in near), "walked through a base"
            assert not any(
                abs(one - other) <= base + 0.01 - SLACK and cut_across(start, end, one, other)
                for one, other in combinations(near, 2)
            ), "walked between two bases that touch"
            for piece in table.pieces:
                if piece.depth(start) < 0 and piece.kind in ("blocking", "elevated", "deep" if wades else None):
                    allowed = 0.02 if piece.kind == "elevated" else SLACK
                    assert piece.deepest(start, end) <= allowed, "walked on through terrain"
            if halts:
                steps = math.ceil(abs(end - start) / 0.25)
                spots = (start + (end - start) * n / steps for n in range(steps + 1))
                assert not any(table.wholly_in(spot, _hindering(dial)) for spot in spots), "walked on through terrain"

    def attack(self, event):
        table, target = self.table, self.table.figures[event["target"]]
        struck, splash = target.dials[event["section"]], self.using == "Flame/Lightning" and target not in self.aimed
        assert all(blow["struck"].figure is not target for blow in self.blows), "attacked twice with one roll"
        facing = min(each.angle_to(self.dial.figure.spot) for each in target.dials if each.life)
        assert struck.life and struck.angle_to(self.dial.figure.spot) <= facing + 0.1, "the wrong section was struck"
        hit, automatic, critical, self.fumbled = fighting.outcome(event)
        assert event["hit"] == hit, "the dice were misread"

        if splash:
            assert target in self._splashed(SLACK), "the flames spread too far"
        else:
            for member in self.members:
                fighting.check_reach(table, member, struck, self.kind, self.using if member is self.dial else None)
        if self.kind == fighting.RANGED and len(self.aimed) > 1 and self.using not in ("Shockwave", "Magic Healing"):
            assert self.using in (None, "Flame/Lightning") and len(self.members) == 1, "this shot takes one target"
            assert len(set(self.aimed)) == len(self.aimed) <= self.dial.printed.targets, "too many targets"
        if self.kind == fighting.CAPTURE:
            fighting.check_capture(self.dial.figure, target)
        if self.using in ("Healing", "Magic Healing"):
            assert (event["attack"], event["defense"]) == (self.dial.stat("attack"), struck.stat("defense"))
            return
        assert event["attack"] == fighting.attack_value(table, self.members, target, self.kind), "wrong attack value"
        if not (splash and table.pieces):
            assert event["defense"] in fighting.defense_values(table, self.dial, struck, self.kind, self.using), (
                "wrong defense"
            )
        times, plus = fighting.extras(table, self.dial, struck, self.kind, self.using)
        dodges = hit and not automatic and struck.has("Dodge") and self.using != "Shockwave"
        self.blows.append({"struck": struck, "hit": hit, "times": times, "plus": plus + critical, "dodges": dodges})
        self.base = _FIXED.get(self.using, self.dial.stat("damage"))

    def _splashed(self, slack):
        hit = [blow["struck"].figure for blow in self.blows if blow["hit"] and blow["struck"].figure in self.aimed]
        return {each for figure in hit for each in self.table.touching(figure, slack)}

    def roll(self, event):
        if event["reason"] == "damage":
            assert self.using in ("Weapon Master", "Magic Blast")
            self.base = event["roll"]
        elif event["reason"] == "Dodge":
            (blow,) = [each for each in self.blows if each["struck"].figure is self.table.figures[event["figure"]]]
            assert blow["dodges"]
            blow["hit"], blow["dodges"] = event["roll"] < 4, False

    def damage_owed(self):
        """By the dial struck. It is worked out before the first dial turns."""
        if self.owed is None:
            assert not any(blow["dodges"] for blow in self.blows), "Dodge was not rolled"
            assert self.using or len(self.blows) <= self.dial.printed.targets, "too many targets"
            if self.using == "Flame/Lightning" and self.blows:
                attacked = {blow["struck"].figure for blow in self.blows}
                assert {*self.aimed, *self._splashed(-SLACK)} <= attacked, "the flames spared a figure"
            harmless = self.kind == fighting.CAPTURE or self.using == "Magic Confusion"
            self.owed = {}
            for blow in [] if harmless else self.blows:
                base = 1 if len(self.blows) > 1 and self.kind == fighting.RANGED else self.base
                if blow["hit"] and (clicks := min(blow["struck"].life, base * blow["times"] + blow["plus"])) > 0:
                    self.owed[blow["struck"]] = clicks
        return self.owed
