"""Teams that meet in pairs play on dice that depend neither on their names nor on the order they were given in."""

from dataclasses import replace

from simcore.contract import AnyMatchup
from simcore.random_keys import distinct_keys, key_of


class League:
    def __init__(self, everyone: AnyMatchup) -> None:
        self._everyone = everyone
        teams = everyone.teams
        self.seeding = sorted(range(len(teams)), key=lambda team: (teams[team].key, teams[team].name))
        self._keys = dict(zip(self.seeding, distinct_keys(teams[team].key for team in self.seeding), strict=True))

    def meeting(self, first: int, second: int) -> AnyMatchup:
        """Pair two teams on a stream that no other pair shares, nor these two the other way round."""
        teams, tactics = self._everyone.teams, self._everyone.tactics
        return replace(
            self._everyone,
            teams=(teams[first], teams[second]),
            tactics=(tactics[first], tactics[second]),
            stream=key_of("meeting", self._keys[first], self._keys[second]),
        )
