"""Draws SVG documents in headless Chromium, through its DevTools protocol on a pair of pipes.

Each document is a `data:` URL in an `<img>`, where it can run no script and load nothing else.
"""

import base64
import contextlib
import fcntl
import io
import json
import os
import select
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import PIL.Image
from numpy.typing import NDArray

TIMEOUT_SECONDS = 120

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--no-first-run",
    # No network: nothing is asked for, and no name or address would resolve.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    # Pixels that depend on the document alone.
    "--force-color-profile=srgb",
    "--disable-lcd-text",
    "--font-render-hinting=none",
    "--hide-scrollbars",
    "--blink-settings=imageAnimationPolicy=2",
]

# Chromium's settings for each generic family. "standard" serves text that names no installed family.
FONT_SETTINGS = {
    "standard": "serif",
    "serif": "serif",
    "sansserif": "sans-serif",
    "fixed": "monospace",
    "cursive": "cursive",
    "fantasy": "fantasy",
}

# An image without a size fills its parent's width, and one without a ratio takes that of `aspect-ratio`.
# The odd numbers show when that has happened.
LOAD = """async url => {
    const image = new Image();
    image.src = url;
    try { await image.decode(); } catch { return null; }
    document.body.style = "margin: 0; width: 9973px";
    document.body.replaceChildren(image);
    const natural = image.getBoundingClientRect();
    image.style = "width: 9973px; aspect-ratio: auto 9973 / 7";
    const stretched = image.getBoundingClientRect();
    const ratio = Math.abs(stretched.height - 7) < 0.1 ? null : stretched.width / stretched.height;
    const hasSize = ratio && Math.abs(natural.width - 9973) > 1;
    return [hasSize ? [natural.width, natural.height] : null, ratio];
}"""

PLACE = """(width, height, zoom) => {
    document.images[0].style = `display: block; width: ${width / zoom}px; height: ${height / zoom}px; zoom: ${zoom}`;
}"""


class ChromiumError(Exception):
    """Chromium is missing, has stopped, or does not answer."""


class Intrinsic(NamedTuple):
    """What a document says of its own size. One with only a `viewBox` has a ratio but no size."""

    size: tuple[float, float] | None
    ratio: float | None


class Chromium:
    """One process, for any number of documents. `families` names a font for each generic family."""

    def __init__(self, families: Mapping[str, str], program: str = "chromium") -> None:
        if not (found := shutil.which(program)):
            raise ChromiumError(f"there is no {program}. On Debian, run: apt-get install chromium")
        self._received, self._last_id = bytearray(), 0
        self._session: str | None = None
        with contextlib.ExitStack() as cleanup:
            profile = Path(cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
            _write_preferences(profile, families)
            self._start(found, profile, cleanup)
            self.version: str = self._call("Browser.getVersion")["product"]
            page = self._call("Target.createTarget", url="about:blank")["targetId"]
            self._session = self._call("Target.attachToTarget", targetId=page, flatten=True)["sessionId"]
            self._call("Emulation.setDefaultBackgroundColorOverride", color={"r": 0, "g": 0, "b": 0, "a": 0})
            self._viewport = (0, 0)
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> "Chromium":
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def load(self, svg: bytes) -> Intrinsic | None:
        """Makes `svg` the document that `picture` draws. Returns None if Chromium refuses it."""
        found = self._run(LOAD, "data:image/svg+xml;base64," + base64.b64encode(svg).decode())
        return None if found is None else Intrinsic(found[0] and tuple(found[0]), found[1])

    def picture(self, width: int, height: int, zoom: float = 1) -> NDArray[np.uint8]:
        """Straight RGBA on a transparent ground. A document that has no ratio is scaled only by `zoom`."""
        # A resize is slow, so the viewport only grows.
        viewport = max(width, self._viewport[0]), max(height, self._viewport[1])
        if viewport != self._viewport:
            metrics = {"width": viewport[0], "height": viewport[1], "deviceScaleFactor": 1, "mobile": False}
            self._call("Emulation.setDeviceMetricsOverride", **metrics)
            self._viewport = viewport
        self._run(PLACE, width, height, zoom)
        png = base64.b64decode(self._call("Page.captureScreenshot", optimizeForSpeed=True)["data"])
        return np.asarray(PIL.Image.open(io.BytesIO(png)).convert("RGBA"))[:height, :width]

    def _start(self, program: str, profile: Path, cleanup: contextlib.ExitStack) -> None:
        its_input, commands = os.pipe()
        self._replies, its_output = os.pipe()
        self._commands = open(commands, "wb", buffering=0)  # noqa: SIM115
        cleanup.callback(self._commands.close)
        cleanup.callback(os.close, self._replies)

        def place_pipes() -> None:
            # Chromium expects them at 3 and 4. Copies come first, since either may be at one of those already.
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (its_input, its_output)]
            os.dup2(copies[0], 3)
            os.dup2(copies[1], 4)

        # Its sandbox does not start as root.
        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
        process = subprocess.Popen(
            [program, *FLAGS, *sandbox, f"--user-data-dir={profile}", "about:blank"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            close_fds=False,
            preexec_fn=place_pipes,
            start_new_session=True,
        )
        cleanup.callback(process.wait)
        cleanup.callback(os.killpg, process.pid, signal.SIGKILL)
        os.close(its_input)
        os.close(its_output)

    def _run(self, function: str, *arguments: object) -> Any:
        expression = f"({function})(...{json.dumps(arguments)})"
        reply = self._call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in reply:
            raise ChromiumError(f"a script failed: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def _call(self, method: str, **parameters: object) -> Any:
        self._last_id += 1
        command = {"id": self._last_id, "method": method, "params": parameters}
        if self._session:
            command["sessionId"] = self._session
        try:
            self._commands.write(json.dumps(command).encode() + b"\0")
        except BrokenPipeError as cause:
            raise ChromiumError("Chromium has stopped") from cause
        while (reply := self._next_message()).get("id") != self._last_id:
            pass
        if "error" in reply:
            raise ChromiumError(f"{method} failed: {reply['error']['message']}")
        return reply["result"]

    def _next_message(self) -> Any:
        while b"\0" not in self._received:
            if not select.select([self._replies], [], [], TIMEOUT_SECONDS)[0]:
                raise ChromiumError(f"Chromium gave no answer in {TIMEOUT_SECONDS} s")
            if not (data := os.read(self._replies, 1 << 20)):
                raise ChromiumError("Chromium has stopped")
            self._received += data
        message, _, self._received = self._received.partition(b"\0")
        return json.loads(message)


def _write_preferences(profile: Path, families: Mapping[str, str]) -> None:
    # "Zyyy" is the code for any script.
    fonts = {setting: {"Zyyy": families[generic]} for setting, generic in FONT_SETTINGS.items()}
    (profile / "Default").mkdir()
    (profile / "Default/Preferences").write_text(json.dumps({"webkit": {"webprefs": {"fonts": fonts}}}))
