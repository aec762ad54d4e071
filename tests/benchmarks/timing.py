"""Timing whole commands, as a user meets them."""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ENVIRONMENT = {
    **os.environ,
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
}


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of all its processes together, with shared pages counted once."""


def measure(command, cwd, watch_memory=False):
    began, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(
            shlex.split(command), cwd=cwd, env=ENVIRONMENT, stdout=output, stderr=output
        )
        while watch_memory and process.poll() is None:
            with suppress(psutil.Error):
                family = [psutil.Process(process.pid)]
                family += family[0].children(recursive=True)
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
        if process.wait():
            output.seek(0)
            sys.exit(f"`{command}` failed:\n{output.read()}")
    return Measured(time.perf_counter() - began, peak / 1e6)


def seconds(command, cwd, repeat=1):
    return statistics.median(measure(command, cwd).seconds for _ in range(repeat))
