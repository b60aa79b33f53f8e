"""Each of the tactician's weights was set by playing it against itself on random rosters."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    # What health is worth
    toughness: float = 0.5  # a point of health is worth the figure's damage over its printed health to this power
    finishing: float = 0.4  # points of health added for felling a figure
    wounding: float = 0.3  # and for wounding one
    focus: float = 0.25  # a point is worth more on a figure with fewer left, by this power
    ranged: float = 1.45  # how much more a figure's damage counts if it is dealt at range
    baseline: float = 0.3  # of the average figure's damage, which every figure is worth anyway
    # Other uses of an action
    rescue: float = 0.6
    healing: float = 0.8
    holding: float = 0.9  # of what a hold would add to a turn of the whole team's attacks
    pushing: float = 1.0  # of the damage that a pushed enemy cannot bring to bear
    escaping: float = 0.6  # of the damage that enemies could do to a held figure
    joining: float = 1.15  # of a teammate's own attack on the target, which a mass assault must beat
    # Personal powers
    attackers: int = 2  # how many enemies it expects to attack a figure whose defences are changed
    foresight: int = 3  # the most turns of an affliction that it counts
    afflicting: float = 0.6  # of what an affliction changes in those turns
    sheltering: float = 0.5  # of what a turn inside a boost's range is worth, when choosing where to stop
    gathering: float = 0.5  # and when choosing what to walk to
    saving: float = 0.5  # of its value on the best target, without which an attack with few uses is kept back
    # Scenarios
    leader: float = 4.0  # times its usual worth, where a team falls with it
    objective: float = 0.3  # of the biggest prize, for standing in an objective that takes three rounds to hold
    hurry: int = 12  # rounds before an enemy wins by lasting, from which there is no time for caution
    # Walking and caution
    walking: float = 0.6  # of a goal's value, after halving it for each turn of walking
    caution: float = 0.65  # at most 1, of the damage invited, beyond what enemies could already do to a teammate
    landing: float = 0.5  # of that caution, when a flier lands to attack
    short_steps: int = 2  # how many areas short of a full move it considers stopping
    patience: int = 3  # rounds without a new low in total health, after which it just attacks
