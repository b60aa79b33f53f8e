"""How often `balance`, `draft` and `costs` do their jobs on random rosters, judged by fresh matches.

python -m tests.benchmarks.fixing balance --cases 50
"""

import argparse
import random
import tempfile
import time
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import warbalance as wb
from simcore.warmarvel.model.figures import Team
from tests.simcore.warmarvel.random_teams import team

JUDGING_SEED = 987_654_321


def score(rosters, battles, workers):
    return wb.match(*rosters, battles=battles, seed=JUDGING_SEED, workers=workers).to_dict()["teams"][0]["score"]


def judged(question, asked, *rosters, **options):
    """Whether the files that the question writes are within 2.5 points of even."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        answer = question(*rosters, out=folder, precision=asked.precision, workers=asked.workers, **options).to_dict()
        seconds = time.perf_counter() - began
        fresh = score(sorted(Path(folder).glob("*.toml")), asked.judging, asked.workers)
    edits = f", {len(answer['changes'])} edits, {1 + len(answer['alternatives'])} fixes" if "changes" in answer else ""
    print(f"fresh score {fresh:.3f}{edits}, {answer['battles_played']:,} battles, {seconds:.0f} s", flush=True)
    return abs(fresh - 0.5) <= 0.025


def balance(asked):
    pairs = ((team(2 * seed), team(2 * seed + 1)) for seed in count(asked.first))
    scored = ((pair, score(pair, 1000, asked.workers)) for pair in pairs)
    for pair, start in islice((each for each in scored if 0.1 <= abs(each[1] - 0.5) <= 0.35), asked.cases):
        print(f"from {start:.3f}: ", end="")
        yield judged(wb.balance, asked, *pair)


def draft(asked):
    for seed in range(asked.first, asked.first + asked.cases):
        yield judged(wb.draft, asked, team(seed, 20), size=5)


def costs(asked):
    """Each pool has 30 figures. The teams that test its costs are drawn here, and not by `costs`."""
    for seed in range(asked.first, asked.first + asked.cases):
        figures = [each if asked.leadership else replace(each, leadership=None) for each in team(seed, 30).figures]
        pool, began = Team.of("Pool", figures), time.perf_counter()
        result = wb.costs(pool, workers=asked.workers)
        answer = result.to_dict()
        print(f"{answer['battles_played']:,} battles, {time.perf_counter() - began:.0f} s, {answer['prediction']}")
        for sides in islice(equal_cost_teams(pool, result.points, random.Random(seed)), asked.fights):
            yield abs(score(sides, 1000, asked.workers) - 0.5) <= 0.1


def equal_cost_teams(pool, points, rng):
    while True:
        first, second = rng.randint(3, 6), rng.randint(3, 6)
        figures = rng.sample(pool.figures, first + second)
        sides = figures[:first], figures[first:]
        ours, theirs = (sum(points[figure.name].value for figure in side) for side in sides)
        if abs(ours / theirs - 1) <= 0.02:
            yield [Team.of(name, side, leader=0) for name, side in zip("AB", sides, strict=True)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", choices=["balance", "draft", "costs"])
    parser.add_argument("--cases", type=int, default=20, help="matchups or pools")
    parser.add_argument("--first", type=int, default=1000, help="the first case's seed")
    parser.add_argument("--fights", type=int, default=100, help="equal-cost fights for each pool")
    parser.add_argument("--judging", type=int, default=40_000, help="battles in each fresh match")
    parser.add_argument("--leadership", action=argparse.BooleanOptionalAction, default=True, help="in costs' pools")
    parser.add_argument("--precision", type=float)
    parser.add_argument("--workers", type=int)
    asked = parser.parse_args()
    passes = list(globals()[asked.question](asked))
    print(f"{asked.question}: {sum(passes)} of {len(passes)}")
