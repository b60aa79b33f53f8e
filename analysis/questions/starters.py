"""The files that `new` writes, by kind and game. Each runs as it is."""

from typing import NamedTuple


class Starter(NamedTuple):
    file: str  # its name, unless the user gives one
    text: str
    usage: str  # a command that uses it, with {} for the file


_TEAM = """\
# A WarMarvel team. `warbalance check FILE` shows how it was understood.
# Skills include Blast, Melee, Reach, Attack Area, Grapple, KO, Heal, Sneak and Boost: see docs/rosters.md.
name = "My team"
leader = "Beacon"  # needed if several figures have a leadership skill

[[figures]]
name = "Beacon"
dexterity = "3D+1"  # six-sided dice, then pips
strength = "3D"
armor = "3D"
willpower = "4D"
health = 4  # 3 if left out
movement = "4F"  # areas a turn: 3 walks, "4F" flies, "5T" teleports
skills = ["Flare: Blast 4D+2 range 5 tag fire", "Danger Sense 5D"]  # [label:] kind [rank] [option value]...
leadership = "Morale"

[[figures]]
name = "Porter"
count = 4  # Porter 1 to Porter 4
dexterity = "3D"
strength = "5D"
armor = "4D"
willpower = "3D"
health = 4
skills = ["Melee 5D+1"]
weaknesses = ["electric +1D"]  # attacks with this tag do more damage
"""

_ARMY = """\
# A War Games army. `warbalance check FILE` shows how it was understood.
# The abilities, such as Flight, Healing, Toughness and Command, are listed in docs/wargames.md.
name = "My army"
game = "wargames"
catalog = "ember-marches"  # bundled; your own is a path from this file

[[figures]]
name = "Lantern Pikeman"  # taken from the catalogue
count = 5

[[figures]]
name = "Outrider"  # written out
count = 2
points = 48
faction = "Lantern Legion"
range = 8  # inches
mounted = true
dial = [
    # a click: speed, attack, defense and damage, each with its ability if it has one
    "10 Charge, 10, 17 Battle Armor, 3",
    "9 Charge, 9, 16 Battle Armor, 3",
    "8, 9, 15, 2",
    "8, 8, 15, 2",
    "6, 0, 12, 0 Demoralized",
]
"""

_TEAMS_SHEET = """\
# Two WarMarvel teams with a row for each figure. A row that starts like this one is a comment.
# Put a semicolon between skills. Mark one leader a team. Add columns of your own as you like.
Team,Name,Dex,Str,AC,Will,HP,Move,Skills,Weaknesses,Leadership,Leader,Count,Notes
Lamplighters,Beacon,3D+1,3D,3D,4D,4,4F,Flare: Blast 4D+2 range 5 tag fire; Danger Sense 4D,,Morale,x,1,needs art
Lamplighters,Porter,3D,5D,4D,3D,4,3,Melee 5D+1,electric +1D,,,2,
Scrap Gang,Magnet,3D,4D,4D,4D,5,3,Arc: Blast 4D+1 range 4 tag electric,,Initiative,x,1,
Scrap Gang,Drone,3D+1,3D,2D+2,2D,3,4F,Blast 3D+2 range 3,fire +1D,,,3,
"""

_ARMIES_SHEET = """\
# Two War Games armies with a row for each click. A row that starts like this one is a comment.
# A row with no name goes on with the figure above. Add columns of your own as you like.
Team,Name,Count,Points,Faction,Range,Click,Speed,Speed ability,Attack,Defense,Defense ability,Damage,Notes
Border Guard,Spearman,5,20,Marches,0,0,8,Charge,9,16,Toughness,2,needs art
,,,,,,1,7,,8,15,Toughness,2,
,,,,,,2,6,,7,14,,2,
,,,,,,3,5,,6,13,,1,
Wood Raiders,Archer,4,25,Greenwood,10,0,8,,9,15,,2,
,,,,,,1,8,,9,15,,2,
,,,,,,2,7,,8,14,,2,
,,,,,,3,6,,7,13,,1,
"""

_MAP = '''\
# A WarMarvel scenario. `warbalance check --scenario FILE` shows how it was understood.
name = "My scenario"
game = "warmarvel"
max_rounds = 60  # any setting; --set wins over it

# . is open, # blocked and * the objective. 1 and 2 are the teams' start zones, and a letter is a fixed start.
map = """
. . 2 2 2 2 2 . .
. . . . . . . . .
. # # . . . # # .
. . . . * . . . .
. # # . A . # # .
. . . . . . . . .
. . 1 1 1 1 1 . .
"""

# Felling every enemy always wins. These are the other ways.
hold = 3  # rounds running, alone on the *
# leaders_must_stand = true
# survive = { team = 1, rounds = 8 }

[[start]]
team = 1  # in the order given; leave it out for every team
figure = "leader"  # or a name, or "all"
at = "A"  # or [column, row], from 0 at the lower left
health = 2
round = 2  # it arrives late
'''

_TABLE = """\
# A War Games scenario. `warbalance check --scenario FILE` shows how it was understood.
name = "My scenario"
game = "wargames"
max_rounds = 60  # any setting; --set wins over it

# Inches from the south-west corner to each piece's centre. Or give a number, for that many random pieces.
terrain = [
    "blocking 8x1 at 18,20",  # a rectangle
    "hindering 5 at 9,14",  # a circle; also shallow water, deep water and elevated
]
edges = ["south", "north"]  # in the order given; leave it out to draw seats for each battle

[[start]]
team = 2  # leave it out for every army
figure = "all"  # or a name
at = [18, 27]  # leave it out for the starting area
round = 2  # they arrive late
"""

_STUDY = """\
# A study. Run it again after a change, and only what the change touches is played again.
name = "My study"

# Every pair meets. Name files from this folder, patterns such as "teams/*.toml", sheets or bundled rosters.
rosters = [{rosters}]
questions = ["match", "tournament"]  # also: leaders, robustness, sensitivity
battles = {battles}  # for each matchup; or give a precision, in points
seed = 1

[settings]  # as for --set
max_rounds = 60

[sweep]  # every combination of these values is played
tactic = ["tactician", "simple"]
# {setting}
# {stat}
"""

_TACTIC = """\
# A tactic. The first rule that can be carried out is, and `match` says how often each one fired.
game = "{game}"
otherwise = "tactician"  # or simple: it chooses when no rule applies

[[rules]]
# who = ["{figure}"]  # only these figures; everyone if left out
when = ["hurt", "enemy within {near}", "chance 25%"]  # all of these must hold
do = "retreat"
to = "nearest enemy"

[[rules]]
do = "heal"
to = "weakest friend"

[[rules]]
do = "attack"
to = "weakest deadliest enemy"  # among those that it can attack now
"""

STARTERS = {
    "roster": {
        "warmarvel": Starter("my-team.toml", _TEAM, "match {} harbor-watch"),
        "wargames": Starter("my-army.toml", _ARMY, "match {} fenwood-clans --battles 1000"),
    },
    "sheet": {
        "warmarvel": Starter("my-teams.csv", _TEAMS_SHEET, "match {}"),
        "wargames": Starter("my-armies.csv", _ARMIES_SHEET, "match {} --battles 1000"),
    },
    "scenario": {
        "warmarvel": Starter("my-scenario.toml", _MAP, "match harbor-watch cinder-syndicate --scenario {}"),
        "wargames": Starter(
            "my-scenario.toml", _TABLE, "match lantern-legion hollow-court --scenario {} --battles 1000"
        ),
    },
    "tactic": {
        "warmarvel": Starter(
            "my-tactic.toml",
            _TACTIC.format(game="warmarvel", figure="Bollard", near=0),
            "match harbor-watch cinder-syndicate --tactic {} --tactic tactician",
        ),
        "wargames": Starter(
            "my-tactic.toml",
            _TACTIC.format(game="wargames", figure="Lantern Arbalester", near=3),
            "match lantern-legion hollow-court --tactic {} --tactic tactician --battles 1000",
        ),
    },
    "study": {
        "warmarvel": Starter(
            "my-study.toml",
            _STUDY.format(
                rosters='"harbor-watch", "cinder-syndicate", "briar-pact"',
                battles=4000,
                setting='board = ["8x8", "12x12"]  # a setting',
                stat='"Bollard.strength" = ["4D", "5D", "6D"]  # a figure\'s stat, as for --edit',
            ),
            "run {} --out results",
        ),
        "wargames": Starter(
            "my-study.toml",
            _STUDY.format(
                rosters='"lantern-legion", "fenwood-clans", "hollow-court"',
                battles=500,
                setting="terrain = [0, 4]  # a setting",
                stat='"Lantern Arbalester.range" = [8, 10, 12]  # a figure\'s stat, as for --edit',
            ),
            "run {} --out results",
        ),
    },
}
