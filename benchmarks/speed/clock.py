"""Time our command and its peers, and put the result in words."""

import subprocess
import sys

from benchmarks.speed.inputs import Unavailable
from benchmarks.speed.jobs import RESULT, is_installed
from benchmarks.timing import measure

PRINTED = RESULT.with_suffix(".txt")
ENOUGH = 0.5  # A command is not run again once it has had this many seconds,
LONG = 3  # not counting a first run shorter than this, which may have waited for the disk.


class Clock:
    def __init__(self, runs, patience):
        self.runs, self.patience = runs, patience
        self.known = {}

    def ours(self, job):
        return self._fastest(job.ours, job.statuses, 0)

    def in_turn(self, *jobs):
        """Each gets every run, so that a short job has no more chances of luck than a long one."""
        rounds = [[_once(job.ours, job.statuses, 0) for job in jobs] for _ in range(self.runs)]
        return [min(costs, key=lambda cost: cost.wall) for costs in zip(*rounds, strict=True)]

    def peer(self, job, names=None, patience=0):
        """The name and cost of the fastest of the peers, or of those named."""
        costs = {}
        for name, command in job.peers.items():
            if (names and name not in names) or not is_installed(name, command):
                continue
            limit = min([max(patience, self.patience), *(1.2 * c.wall for c in costs.values())])
            try:
                costs[name] = self._fastest(command, job.statuses, limit)
            except subprocess.CalledProcessError:
                print(f"{name} refuses this input", file=sys.stderr)
        if not costs:
            raise Unavailable(" or ".join(names or job.peers))
        return min(costs.items(), key=lambda item: (item[1].is_cut_short, item[1].wall))

    def _fastest(self, command, statuses, limit):
        key = hash(tuple(command))
        known = self.known.get(key)
        if known and not (known.is_cut_short and limit > known.wall):
            return known
        costs = []
        while len(costs) < self.runs and not _are_enough(costs):
            costs.append(_once(command, statuses, limit))
        self.known[key] = min(costs, key=lambda cost: (cost.is_cut_short, cost.wall))
        return self.known[key]


def _once(command, statuses, limit):
    cost = measure(command, PRINTED, statuses, limit)
    RESULT.unlink(missing_ok=True)
    PRINTED.unlink()
    return cost


def _are_enough(costs):
    if costs and (costs[0].is_cut_short or costs[0].wall > LONG):
        return True
    return sum(cost.wall for cost in costs[1:]) >= ENOUGH


def figure(number):
    return f"{number:.{0 if number >= 10 else 1 if number >= 3 else 2 if number >= 0.02 else 3}f}"


def speed(ours, name, theirs):
    return f"{'over ' * theirs.is_cut_short}{figure(theirs.wall / ours.wall)}x {name}"
