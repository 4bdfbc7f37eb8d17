"""A window of XCB, on an X server of its own."""

import ctypes
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_uint32, c_void_p

import numpy as np
from numpy.typing import NDArray
from PIL import ImageGrab

import touchup

XCB = ctypes.CDLL("libxcb.so.1")
XCB.xcb_connect.restype = XCB.xcb_get_setup.restype = c_void_p


class Screens(ctypes.Structure):
    _fields_ = (("root", ctypes.POINTER(c_uint32)), ("left", ctypes.c_int), ("index", ctypes.c_int))


XCB.xcb_setup_roots_iterator.restype = Screens


class XcbWindow:
    def __init__(self, display: str, width: int, height: int) -> None:
        self.display, self.connection = display, c_void_p(XCB.xcb_connect(display.encode(), None))
        root = XCB.xcb_setup_roots_iterator(c_void_p(XCB.xcb_get_setup(self.connection))).root[0]
        self.xid = XCB.xcb_generate_id(self.connection)
        self.request("create_window", 0, self.xid, root, 0, 0, width, height, 0, 1, 0, 0, None)
        self.request("map_window", self.xid)
        self.description = touchup.Window("xcb", self.connection.value or 0, xid=self.xid)

    def request(self, name: str, *arguments: object) -> None:
        cookie = getattr(XCB, f"xcb_{name}_checked")(self.connection, *arguments)
        assert XCB.xcb_request_check(self.connection, cookie) == 0

    def comes_to_show(self, pixels: NDArray[np.uint8]) -> bool:
        for _ in range(200):
            screen = np.asarray(ImageGrab.grab(xdisplay=self.display))
            if (screen[: len(pixels), : pixels.shape[1], :3] == pixels[..., :3]).all():
                return True
            time.sleep(0.05)
        return False


@contextmanager
def xcb_window(width: int, height: int) -> Iterator[XcbWindow]:
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "200x200x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield XcbWindow(f":{server.stdout.readline().strip()}", width, height)
        finally:
            server.terminate()
