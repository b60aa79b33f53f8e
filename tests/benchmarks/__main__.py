"""The benchmark. Run it on an idle machine: python -m tests.benchmarks [engine|commands|strength] [--only WORDS]"""

import argparse

from tests.benchmarks import commands, engine, strength

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("part", nargs="?", choices=["engine", "commands", "strength"], help="default: all three")
parser.add_argument("--only", action="append", metavar="WORDS", help="just the cases whose names contain this")
parser.add_argument("--way", choices=["shell", "python"], help="of asking the commands; default: both")
asked = parser.parse_args()


def wanted(name):
    return not asked.only or any(words in name for words in asked.only)


if asked.part in (None, "engine"):
    engine.run(wanted)
if asked.part in (None, "commands"):
    commands.run(wanted, [asked.way] if asked.way else ["shell", "python"])
if asked.part in (None, "strength"):
    strength.run()
