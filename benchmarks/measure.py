"""Timing a whole command, and the row that every benchmark reports."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

THIEVES = [sys.executable, "-m", "pipeline"]
REPEATS = 3
_SAMPLE_SECONDS = 0.05


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    beside: str = ""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # user and system, of the command and all its workers
    peak_bytes: int  # the largest sum of their resident memory, shared pages counted in each
    output: str


def cost_of(command: list[str], **environment: str) -> Cost:
    before, started, peak = os.times(), time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = psutil.Popen(command, stdout=output, stderr=errors, env=os.environ | environment)
        family, samples = [process], 0
        while process.poll() is None:
            with suppress(psutil.Error):
                if samples % 10 == 0:
                    family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            samples += 1
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=_SAMPLE_SECONDS)
        seconds, after = time.perf_counter() - started, os.times()
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise SystemExit(f"{' '.join(command)} failed:\n{errors.read()}")
        cpu_seconds = sum(after[2:4]) - sum(before[2:4])
        return Cost(seconds, cpu_seconds, peak, output.read())
