"""These constants were fitted in play against `simple` and against itself, on random armies."""

# What a figure is worth, beside how hard it hits.
POINT = 1.2
DEMORALIZED_SHARE = 0.1

# Who acts. Priorities are in half clicks of expected damage.
IN_ONE_MOVE, FARTHER = 6, 2  # sixteenths of an attack's priority that are left to a figure that must first move
CAPTURE_PRIORITY = 3  # the least damage that a would-be captor is credited with
CAPTOR_PRIORITY = 1.6  # to carry its captive home, and to brainwash it
USUAL_DEFENSE = 15
PUSH_PRIORITY = 6  # taken off for pushing

# Whom it goes for. An attack that is m moves away keeps FIRST / (1 + m + SQUARE * m**2) of its worth.
FIRST, SQUARE = 0.3, 20.0
SECOND_MOVE = 5.0  # added below the line if one move will not do
# Sixteenths of a move added for leaving contact, for a target that would strike first, and for one that nobody holds.
LEAVING, STRIKES_FIRST, UNENGAGED = 16, 20, 4

# What it does. These scale an option's worth.
CAPTURE_SIXTEENTHS, CAPTURE, CAPTOR_LOST = 13, 1.0, 0.2
HEALING, REGENERATION, NECROMANCY = 1.4, 1.3, 1.5
PUSH_HALF_CLICKS = 5.0  # the click, and the turn of rest that follows
SPARE_STRENGTH = 0.4  # a friend with under this share of the attacker's strength joins it rather than attack alone
SLOWER_BY = 2  # inches of speed that a formation will give up for a member

# When it waits, in rounds and inches.
OPENING, CROSSING, LULL, PATIENCE = 4, 6, 3, 40
LAST_MARCH = 12  # marching in formation after this round wins no more games, and is slow to plan
ALERT, HOLD, INSIDE_RANGE = 17, 3, 0.05
HARMLESS = 2  # half clicks: it does not wait for an attack this light
