import signal
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest
from running_desktop import Desktop


@pytest.fixture
def desktop() -> Iterator[Desktop]:
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail("the compositor or a client hangs"))
    signal.alarm(60)
    # pytest's own folders have names too long for a socket.
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        running.callback(signal.alarm, 0)
        desktop = Desktop(Path(folder), running)
        yield desktop
        desktop.close()
