"""Measures `seahelm locate`: how often its ellipse holds the truth, and what a fit costs.

python benchmarks/locate.py coverage [SURVEYS]
python benchmarks/locate.py speed [FILE...]
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from seahelm.core.ellipse import accuracy_m, holds
from seahelm.estimation.survey import Known, fit_survey
from seahelm.runtime.survey_files import read_surveys

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from synthetic_surveys import Scene, miss_m, write_log

LOOP = Scene()
DEEP = Scene(depth_m=4500, size_m=1800, pings=80, noise_m=1.5)
LINE = Scene(track="line", offset_m=150)
DEPTH = Known(depth_m=LOOP.depth_m)
CASES = {
    "Clover leaf, 100 m deep": (LOOP, Known()),
    "4,500 m deep": (DEEP, Known()),
    "3 m deep": (replace(LOOP, depth_m=3), Known()),
    "AUV 20 m above a target at 1,000 m": (
        replace(LOOP, depth_m=1000, vehicle_depth_m=980),
        Known(),
    ),
    "Target outside the track": (replace(LOOP, offset_m=800), Known()),
    "40% late by 5 to 60 m": (replace(LOOP, late=0.4), Known()),
    "40% late, 4,500 m deep": (replace(DEEP, late=0.4), Known()),
    "40% late and 20% wild": (replace(LOOP, late=0.4, wild=0.2), Known()),
    "Errors correlated over 10 pings": (replace(LOOP, correlation=0.9), Known()),
    "20 pings, 30% late": (replace(LOOP, pings=20, late=0.3), Known()),
    "8 pings": (replace(LOOP, pings=8), Known()),
    "5 pings": (replace(LOOP, pings=5), Known()),
    "Circle": (replace(LOOP, track="circle"), Known()),
    "Circle, 30% late": (replace(LOOP, track="circle", late=0.3), Known()),
    "Quarter circle": (replace(LOOP, track="arc"), Known()),
    "Line": (LINE, Known()),
    "Line, depth given": (LINE, DEPTH),
    "Line, depth given, 30% late": (replace(LINE, late=0.3), DEPTH),
    "Line, depth given, 2 m fix noise": (replace(LINE, fix_noise_m=2), DEPTH),
    "Line over the target, depth given": (replace(LINE, offset_m=0), DEPTH),
    "One spot": (replace(LINE, size_m=0, fix_noise_m=1), Known()),
}


def coverage(surveys=200):
    print("| Survey | Median error | Median accuracy | Inside the ellipse |\n|---|---|---|---|")
    for name, (scene, known) in CASES.items():
        errors_m, accuracies_m, held = [], [], []
        for seed in range(int(surveys)):
            fix = fit_survey(scene.survey(seed), known)
            errors_m.append(np.hypot(*miss_m(fix.place, scene)))
            accuracies_m.append(accuracy_m(fix.covariance_m2))
            held.append(holds(fix.covariance_m2, miss_m(fix.place, scene)))
        error_m, typical_m = np.median(errors_m), np.median(accuracies_m)
        print(f"| {name} | {error_m:.2f} m | {typical_m:.2f} m | {np.mean(held):.1%} |", flush=True)


def speed(*files):
    """CPU time, which other work on the machine disturbs less than it does the clock."""
    start_up = [sys.executable, "-c", "import seahelm.cli.locate"]
    subprocess.run(start_up, check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"start-up: {usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss / 1024:.0f} MB")
    with tempfile.TemporaryDirectory() as folder:
        logs = [
            write_log(Path(folder) / f"{pings}.csv", Scene(pings=pings, late=0.2).survey(0))
            for pings in (100, 1_000, 10_000, 100_000)
        ]
        for path in [*logs, *map(Path, files)]:
            print(
                f"{path.name}: {statistics.median(_read_and_fit_ms(path) for _ in range(5)):.0f} ms"
            )


def _read_and_fit_ms(path):
    started_s = time.process_time()
    for survey in read_surveys(path):
        fit_survey(survey.pings, Known())
    return 1000 * (time.process_time() - started_s)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["coverage", *arguments]:
            coverage(*arguments)
        case ["speed", *arguments]:
            speed(*arguments)
        case _:
            sys.exit(__doc__)
