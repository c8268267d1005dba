"""Times lifelib's step on a 1024 x 1024 soup, once for each line on standard input.

Moving a pattern into its kernel and back costs far more than a step, so the time of
a short run is taken from that of a long one. The better of two rules counts: the
cave's own, and Life, for which lifelib is tuned.
"""

import contextlib
import math
import sys
import time

import lifelib
import numpy as np

SIDE = 1024
SHORT_RUN = 8
# The cave settles soon, and lifelib then skips most of the board.
LONG_RUNS = {"b5678s45678": 16, "b3s23": 264}


def main() -> None:
    """Answers each line with the seconds for a step, from all runs so far."""
    cells = np.argwhere(np.random.default_rng(1).random((SIDE, SIDE)) < 0.5)
    with contextlib.redirect_stdout(sys.stderr):
        sessions = {rule: lifelib.load_rules(rule) for rule in LONG_RUNS}
    least: dict[tuple[str, int], float] = {}

    def run(rule: str, steps: int) -> None:
        # A new tree each time, since one remembers its results. -1 layers is the
        # kernel that does not hash, which is the faster on a soup.
        soup = sessions[rule].lifetree(n_layers=-1, memory=100).pattern()
        soup[cells] = np.ones(len(cells))
        start = time.perf_counter()
        soup.advance(steps)
        seconds = time.perf_counter() - start
        least[rule, steps] = min(seconds, least.get((rule, steps), math.inf))

    for _ in sys.stdin:
        for rule, long_run in LONG_RUNS.items():
            for steps in (SHORT_RUN, long_run) * 3:
                run(rule, steps)
        step = min(
            (least[rule, steps] - least[rule, SHORT_RUN]) / (steps - SHORT_RUN)
            for rule, steps in LONG_RUNS.items()
        )
        print(step, SIDE * SIDE, flush=True)


if __name__ == "__main__":
    main()
