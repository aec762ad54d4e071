"""Running a notebook's program in another process, and starting afresh when that one dies."""

import pickle
import socket
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from . import wire
from .program import Program, Statement
from .runner import Failure, Runner, StoppedError, garbled, read_failure, timed_out
from .spec import UnitSpec
from .text import printable
from .verdict import Status

MAX_REPLY = 8_000_000
MAX_THREADS = 64
MAX_STOPS = 8
"""How many top-level statements may hang or crash before only definitions are still run."""
_TICK = 0.05


class Process(ABC):
    """A process that runs `execute.serve` on the other end of a socket."""

    def __init__(self, channel: socket.socket, pid: int) -> None:
        self._channel, self._stat = channel, Path(f"/proc/{pid}/stat")
        channel.settimeout(_TICK)

    @abstractmethod
    def kill(self) -> None: ...

    def watch(self) -> None:  # noqa: B027
        """Raise StoppedError if the process has broken a limit that this class knows."""

    def close(self) -> None:
        self._channel.close()
        self.kill()

    def exchange(self, message: Any, seconds: float) -> Any:
        unsent, reply = memoryview(pickle.dumps(message)), bytearray()
        clock, checked = _Clock(self._stat), time.monotonic()
        while not reply.endswith(b"\n"):
            try:
                if unsent:
                    unsent = unsent[self._channel.send(unsent) :]
                elif received := self._channel.recv(1 << 16):
                    reply += received
                else:
                    raise ConnectionError
            except TimeoutError:
                pass
            except OSError:
                raise StoppedError(
                    Status.CRASHED, "Python ended in the middle of it, as after os._exit()."
                ) from None
            if len(reply) > MAX_REPLY:
                raise StoppedError(Status.CRASHED, "It returned far more data than was asked for.")
            if time.monotonic() - checked >= _TICK:
                checked = time.monotonic()
                self.watch()
                if clock.tick() > seconds:
                    raise timed_out(seconds)
        self.watch()
        try:
            return wire.loads(bytes(reply))
        except ValueError:
            raise garbled() from None


class _Clock:
    """Counts the time that a process computes or sleeps, but not its wait for a busy machine."""

    def __init__(self, stat: Path) -> None:
        self._stat = stat
        self._asleep = 0.0
        self._first: float | None = None

    def tick(self) -> float:
        try:
            fields = self._stat.read_bytes().rpartition(b")")[2].split()
        except OSError:  # not Linux
            self._asleep += _TICK
            return self._asleep
        if int(fields[17]) > MAX_THREADS:
            raise StoppedError(Status.CRASHED, f"It started over {MAX_THREADS} threads.")
        computed = (int(fields[11]) + int(fields[12])) / 100
        self._first = computed if self._first is None else self._first
        self._asleep += _TICK * {b"R": 0.0, b"D": 0.1, b"T": 0.1}.get(fields[0], 1.0)
        return computed - self._first + self._asleep


Launcher = Callable[[], Process]


class RemoteRunner(Runner):
    def __init__(self, launch: Launcher, unit: UnitSpec, program: Program) -> None:
        super().__init__(unit.seconds)
        self._launch, self._unit, self._program = launch, unit, program
        self._process: Process | None = None
        self._loan: tuple[str, list[str]] | None = None
        self._stopped: dict[int, Failure] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.reset()

    def reset(self, loan: tuple[str, list[str]] | None = None) -> None:
        """End the process. The next one gets the functions on loan: their source and names."""
        self._end()
        self._loan = loan

    def _end(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()

    def request(self, seconds: float, method: str, *arguments: Any) -> Any:
        while self._process is None:
            self._load()
        try:
            return self._process.exchange((method, *arguments), seconds)
        except StoppedError:
            self._end()
            raise

    def _load(self) -> None:
        """Define everything. A statement that hangs or crashes is left out of the next try."""
        self._process = process = self._launch()
        try:
            failure = process.exchange(("define", self._unit.setup, []), 60)
            if self._loan:
                process.exchange(("lend", *self._loan), 60)
        except StoppedError as error:
            failure = ["", str(error)]
        if failure:
            raise RuntimeError(f"The set-up of {self._unit.id} didn't run: {failure[1]}")
        statements = self._program.statements
        failures: dict[int, Failure | None] = {}
        try:
            for position, statement in enumerate(statements):
                failures[position] = self._define(process, position, statement)
            # A cell above the one it needs works in a kernel where they were run in another order.
            for _ in range(3):
                settled: set[str] = set()
                again = []
                for position, statement in reversed(list(enumerate(statements))):
                    if not (failed := failures[position]):
                        settled |= statement.names.binds
                    elif failed.kind == "NameError" and not statement.names.binds & settled:
                        again.append(position)
                for position in reversed(again):
                    failures[position] = self._define(process, position, statements[position])
        except StoppedError:
            self._end()
            return
        problems = {
            name: Failure("SyntaxError", text) for name, text in self._program.broken.items()
        }
        for position, failed in failures.items():
            if failed:
                problems = dict.fromkeys(statements[position].names.binds, failed) | problems
        self.problems = problems

    def _define(self, process: Process, position: int, statement: Statement) -> Failure | None:
        if position in self._stopped:
            return self._stopped[position]
        stops = len(self._stopped)
        if stops >= 2 * MAX_STOPS or (stops >= MAX_STOPS and statement.kind == "other"):
            return Failure("Stopped", "Too many lines above it hang or crash.")
        try:
            request = "define", statement.source, self._unit.functions
            return read_failure(process.exchange(request, self.seconds))
        except StoppedError as error:
            line = printable(statement.source.partition("\n")[0], 200)
            self._stopped[position] = Failure("Stopped", str(error), where=line)
            raise
