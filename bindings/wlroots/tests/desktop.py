"""Runs compositor.c, and clients on it."""

import os
import queue
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

PATIENCE = 120
# It replaces itself with the command, so signals reach that.
IN_DEBIAN_13 = [str(Path(__file__).resolve().parents[3] / "scripts/debian13.sh"), "run"]


@dataclass(frozen=True)
class Output:
    width: int
    height: int
    scale: float = 1
    transform: int = 0


@dataclass(frozen=True)
class Window:
    command: Sequence[str]
    x: int
    y: int
    opacity: float = 1


class Desktop:
    def __init__(self, process: "subprocess.Popen[str]", environment: dict[str, str]) -> None:
        self._process = process
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._unclaimed: list[str] = []
        threading.Thread(target=self._read, daemon=True).start()
        self.environment = environment | {"WAYLAND_DISPLAY": self.expect("wayland-")}

    def _read(self) -> None:
        for line in self._process.stdout or ():
            self._lines.put(line.strip())
        self._lines.put("")

    def expect(self, start: str) -> str:
        """Waits for a line from the compositor."""
        while not (found := [line for line in self._unclaimed if line.startswith(start)]):
            line = self._lines.get(timeout=PATIENCE)
            if not line:
                raise RuntimeError(f"the compositor ended with {self._process.wait()} before it said {start}")
            self._unclaimed.append(line)
        self._unclaimed.remove(found[0])
        return found[0]

    def frames_and_cpu_ns(self) -> tuple[int, int]:
        self._process.send_signal(signal.SIGUSR1)
        _, frames, nanoseconds = self.expect("time").split()
        return int(frames), int(nanoseconds)


@contextmanager
def desktop(
    programs: Path, flags: Sequence[str], outputs: Sequence[Output], windows: Sequence[Window]
) -> Iterator[Desktop]:
    """Starts the compositor and maps each window. It must end without having logged an error."""
    command = [*IN_DEBIAN_13, str(programs / "compositor"), *flags]
    command += [f"-o{each.width},{each.height},{each.scale},{each.transform}" for each in outputs]
    command += [f"-w{each.x},{each.y},{each.opacity}" for each in windows]
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        environment = {key: value for key, value in os.environ.items() if not key.startswith(("WLR_", "WAYLAND_"))}
        environment |= {"XDG_RUNTIME_DIR": folder, "LC_ALL": "C.UTF-8"}
        process = stack.enter_context(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True))
        stack.callback(process.kill)
        running = Desktop(process, environment)
        with ExitStack() as clients:
            for window in windows:
                command = [*IN_DEBIAN_13, *window.command]
                client = clients.enter_context(subprocess.Popen(command, env=running.environment))
                clients.callback(client.kill)
                running.expect("mapped")
            yield running
        process.terminate()
        if status := process.wait(PATIENCE):
            raise RuntimeError(f"the compositor ended with {status}")
