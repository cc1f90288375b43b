"""Runs a project's commands under bash, with a time limit that ends their children too."""

import hashlib
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, NamedTuple, Self

import psutil

from bencium_gates.actions.proof.bash import bash_arguments
from bencium_gates.cli.progress import Progress
from bencium_gates.core.errors import GateError
from bencium_gates.formats.config import Config
from bencium_gates.formats.environments import Environment
from bencium_gates.git import settings
from bencium_gates.receipts.runs import RunFacts

_TAIL_BYTES, _TAIL_LINES = 8000, 25
_WANTED_LINES = 6
_ROOM_BYTES = 1_000_000
_GRACE_SECONDS = 2
_STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class Job(NamedTuple):
    cmd: str
    timeout: float
    label: str = ""
    stdin: bytes = b""
    answers: bool = False  # its standard output is data for us
    acts: bool = False  # a deploy or an agent: its output is shown, and what it leaves running on success stays
    is_wanted: Callable[["Run"], bool] | None = None  # a failure that was hoped for needs only its last lines shown


class Run(NamedTuple):
    cmd: str
    exit: int | None = None  # None if it did not end by itself
    outcome: str = "not run"
    seconds: float = 0
    output_sha256: str = hashlib.sha256().hexdigest()
    tail: str = ""
    answer: bytes = b""

    @property
    def passed(self) -> bool:
        return self.exit == 0

    def facts(self) -> RunFacts:
        return {
            "cmd": self.cmd,
            "exit": self.exit,
            "seconds": round(self.seconds, 3),
            "outputSha256": self.output_sha256,
        }


class _Process:
    """Output goes to files, not pipes, which a child left in the background would hold open for ever."""

    def __init__(self, job: Job, env: Mapping[str, str]) -> None:
        self.job, self.label, self._start = job, job.label or job.cmd, time.monotonic()
        scratch = _scratch_files(job)
        self._log, self._answer = scratch(), scratch()
        with scratch() as stdin:
            stdin.write(job.stdin)
            stdin.seek(0)
            self.child = subprocess.Popen(
                bash_arguments(job.cmd, must_run=job.label == "rollback"),
                stdin=stdin,
                stdout=self._answer if job.answers else self._log,
                stderr=self._log,
                env=env,
                start_new_session=True,
            )

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    @property
    def is_over(self) -> bool:
        return self.child.poll() is not None or self.seconds > self.job.timeout

    def tail(self) -> str:
        if sys.platform == "win32":
            raise NotImplementedError
        size = os.fstat(self._log.fileno()).st_size
        text = os.pread(self._log.fileno(), _TAIL_BYTES, max(0, size - _TAIL_BYTES)).decode(errors="replace")
        return "\n".join(text.rstrip().split("\n")[-_TAIL_LINES:])

    def _family(self) -> list[psutil.Process]:
        """Its descendants, and the orphans that are still in its session."""
        if sys.platform == "win32":
            raise NotImplementedError
        family: set[psutil.Process] = set()
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == self.child.pid:
                    member = psutil.Process(pid)
                    family.update([member, *member.children(recursive=True)])
        return list(family)

    def _end_family(self) -> None:
        family = self._family()
        for end in (psutil.Process.terminate, psutil.Process.kill) if family else ():
            for member in family:
                with suppress(psutil.Error):
                    end(member)
            deadline = time.monotonic() + _GRACE_SECONDS
            while time.monotonic() < deadline and any(map(_is_alive, family)):
                time.sleep(0.01)
            family += self._family()

    def finish(self, interrupted: bool) -> Run:
        code, seconds = self.child.poll(), self.seconds
        if not (code == 0 and self.job.acts):
            self._end_family()
        self.child.wait()
        stopped = "interrupted" if interrupted else f"timed out after {self.job.timeout:g}s"
        outcome = stopped if code is None else f"exit {code}" if code else "passed"
        with self._log, self._answer:
            tail = self.tail()
            self._log.seek(0)
            self._answer.seek(0)
            digest = hashlib.file_digest(self._answer if self.job.answers else self._log, "sha256").hexdigest()
            self._answer.seek(0)
            return Run(self.job.cmd, code, outcome, seconds, digest, tail, self._answer.read(10_000_000))


def _scratch_files(job: Job) -> Callable[[], Any]:
    """On a full disk a rollback must still run, so its output is dropped."""
    try:
        with tempfile.TemporaryFile() as file:
            file.write(bytes(_ROOM_BYTES * job.acts))
    except OSError:
        if job.acts and not job.stdin:
            return lambda: open(os.devnull, "r+b")
    return tempfile.TemporaryFile


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


class Runner:
    """While it is open, Ctrl-C ends the running commands and sets `interrupted`, so the caller can still record it."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self.env, self._progress = dict(env), Progress()
        self.interrupted = self._raising = False

    def __enter__(self) -> Self:
        self._handlers = {number: signal.signal(number, self._on_signal) for number in _STOP_SIGNALS}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def _on_signal(self, *_: object) -> None:
        self.interrupted = True
        if self._raising:
            raise KeyboardInterrupt

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """For waits of our own, such as a prompt or a request: Ctrl-C leaves the block at once."""
        self._raising = True
        try:
            yield
        except KeyboardInterrupt:
            self.interrupted = True
        finally:
            self._raising = False

    @contextmanager
    def also(self, env: Mapping[str, str]) -> Iterator[None]:
        """With more variables, for a while."""
        before, self.env = self.env, {**self.env, **env}
        try:
            yield
        finally:
            self.env = before

    def stop_if_interrupted(self) -> None:
        if self.interrupted:
            raise KeyboardInterrupt

    def run(self, job: Job) -> Run:
        return self.run_all([job])[job.cmd]

    def run_all(self, jobs: Sequence[Job], parallel: int = 1) -> dict[str, Run]:
        """Start them in order. Equal commands run once."""
        unique: dict[str, Job] = {}
        for job in jobs:
            unique.setdefault(job.cmd, job)
        runs, waiting = {cmd: Run(cmd) for cmd in unique}, iter(unique.values())
        live: list[_Process] = []
        try:
            while self._fill(live, islice(waiting, parallel - len(live))):
                time.sleep(min(0.05, 0.002 + live[-1].seconds / 10))
                runs.update((run.cmd, run) for run in self._reap(live))
        finally:
            for process in live:
                process.finish(interrupted=True)
        return runs

    def _fill(self, live: list[_Process], jobs: Iterable[Job]) -> bool:
        """Start these jobs, and tell whether any is running."""
        for job in () if self.interrupted else jobs:
            live.append(_Process(job, self.env))
            self._progress.started(live[-1].label)
        if live:
            self._progress.running([(process.label, process.seconds, process.tail()) for process in live])
        return bool(live)

    def _reap(self, live: list[_Process]) -> Iterator[Run]:
        for process in [process for process in live if self.interrupted or process.is_over]:
            live.remove(process)
            run = process.finish(self.interrupted)
            self._progress.finished(process.label, run.outcome, run.seconds, _shown(process.job, run))
            yield run


def _shown(job: Job, run: Run) -> str:
    if job.is_wanted and job.is_wanted(run):
        return "\n".join([line for line in run.tail.split("\n") if line.strip()][-_WANTED_LINES:])
    return run.tail if job.acts or not run.passed else ""


def open_runner(config: Config | None = None, environment: Environment | None = None) -> Runner:
    if os.name != "posix":
        raise GateError(
            "this command runs the project's own commands, which needs Linux or macOS", "use WSL, or leave it to CI"
        )
    place = environment or config
    variables = {"DEPLOY_URL": place and place.url, "DEPLOY_ENV": environment and environment.name}
    return Runner(settings.outside_environment() | {name: value for name, value in variables.items() if value})


def with_url(command: str, url: str | None) -> str:
    """A URL that means something to the shell goes in through its variable, so it stays one word."""
    return command.replace("{{deploy_url}}", url if url and shlex.quote(url) == url else "${DEPLOY_URL:?}")
