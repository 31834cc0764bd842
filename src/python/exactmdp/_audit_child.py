"""A solver in a child process, which can be killed when it takes too long."""

import os
import pickle
import signal
import sys
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import NamedTuple, NoReturn

from . import _core
from ._audit_answers import Caller, NoAnswer, Parts, encoded


class Child(NamedTuple):
    pid: int  # Also the number of its process group.
    connection: Connection


def flush_output() -> None:
    for stream in sys.stdout, sys.stderr:
        with suppress(AttributeError, OSError, ValueError):  # It may be None, or closed.
            stream.flush()


class ChildCaller(Caller):
    """One child answers model after model, so what the solver compiles or caches is kept.

    It is forked, so the solver may be any callable. `multiprocessing` would refuse to start it
    from a worker of a `Pool`.
    """

    _child: Child | None = None

    def ask(self, core: _core.Model, only: str, timeout: float) -> Parts | NoAnswer:
        child = self._child or self._start()
        deadline = time.monotonic() + timeout
        with suppress(EOFError, ConnectionError):
            child.connection.send((core, only, timeout))
            # The child's own children may keep the connection open after it has ended.
            while not child.connection.poll(0.05) and not self._has_ended(child):
                if time.monotonic() > deadline:
                    self.close()
                    message = f"the solver gave no answer within {timeout:g} s"
                    return NoAnswer("timeout", encoded(message))
            if child.connection.poll():
                reply: Parts | NoAnswer = child.connection.recv()
                return reply
        return NoAnswer("crash", b"the solver's process ", status=self._stop(child))

    def close(self) -> None:
        if self._child:
            self._stop(self._child)

    def _start(self) -> Child:
        ours, theirs = Pipe()
        flush_output()  # Or the child would write it again.
        pid = os.fork()
        if pid == 0:
            ours.close()
            self._serve(theirs)
        self._child = Child(pid, ours)
        theirs.close()
        os.setpgid(pid, pid)
        return self._child

    def _serve(self, connection: Connection) -> NoReturn:
        """The child's whole life. It never returns into the parent's code."""
        try:
            _core.end_with_parent()
            while True:
                reply = super().ask(*connection.recv())
                flush_output()
                try:
                    connection.send(reply)
                except (pickle.PicklingError, TypeError, AttributeError) as error:
                    connection.send(NoAnswer("bad-output", encoded(str(error))))
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    @staticmethod
    def _has_ended(child: Child) -> bool:
        """It stays unreaped, so that its group's number cannot yet be given to another."""
        return os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None

    def _stop(self, child: Child) -> int:
        """Kills the child and its process group. Returns its wait status."""
        self._child = None
        os.kill(child.pid, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.connection.close()
        return os.waitpid(child.pid, 0)[1]
