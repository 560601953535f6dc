"""Sail the same seas over the line protocol and over MAVLink. The figures are in docs/mavlink.md.

python benchmarks/mavlink.py [--missions N]
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from links.loopback import error_m, new_sea, over_mavlink, over_stdio

LINKS = {
    "stdio": over_stdio,
    "MAVLink over UDP": lambda run, sea: over_mavlink(run, sea, "udpout:127.0.0.1:0", "pty")[0],
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--missions", type=int, default=20)
    seeds = range(parser.parse_args().missions)
    for name, sail in LINKS.items():
        errors_m, accuracies_m = [], []
        for seed in seeds:
            with tempfile.TemporaryDirectory() as run:
                sea = new_sea(seed=seed)
                last = sail(Path(run), sea)
            errors_m.append(error_m(last, sea))
            accuracies_m.append(last.reply.targets[0].accuracy)
        print(
            f"{name}: error {statistics.median(errors_m):.2f} m (median), {max(errors_m):.2f} m "
            f"(worst); stated accuracy {statistics.median(accuracies_m):.2f} m (median)"
        )
