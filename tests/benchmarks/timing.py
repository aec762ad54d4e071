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
    cpu: float
    """The whole machine's, since a sandbox's time isn't added to the command's."""
    megabytes: float
    """The peak of all its processes together, with shared pages counted once."""


def _cpu():
    times = psutil.cpu_times()
    return times.user + times.system


def measure(command, cwd, watch_memory=False):
    began, used, peak = time.perf_counter(), _cpu(), 0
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
                process.wait(4)  # looking takes CPU time from the command
        if process.wait():
            output.seek(0)
            sys.exit(f"`{command}` failed:\n{output.read()}")
    return Measured(time.perf_counter() - began, _cpu() - used, peak / 1e6)


def seconds(command, cwd, repeat=1):
    return statistics.median(measure(command, cwd).seconds for _ in range(repeat))
