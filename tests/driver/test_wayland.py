"""A hidden Wayland window, on a compositor of its own."""

import ctypes
import subprocess
from collections.abc import Iterator
from ctypes import c_char_p, c_uint32, c_void_p
from pathlib import Path

import driver
import pytest
from board import HEIGHT, WIDTH, Board

import touchup

CLIENT = ctypes.CDLL("libwayland-client.so.0")
CLIENT.wl_display_connect.restype = CLIENT.wl_proxy_marshal_constructor_versioned.restype = c_void_p
OnGlobal = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_uint32, c_char_p, c_uint32)
# The opcodes of wl_display.get_registry, wl_registry.bind and wl_compositor.create_surface.
GET_REGISTRY, BIND, CREATE_SURFACE = 1, 0, 0


def create(parent: c_void_p, opcode: int, kind: str, version: int, *arguments: object) -> c_void_p:
    interface = ctypes.byref(c_void_p.in_dll(CLIENT, f"{kind}_interface"))
    return c_void_p(CLIENT.wl_proxy_marshal_constructor_versioned(parent, opcode, interface, version, *arguments, None))


def surface_without_a_role(display: c_void_p) -> c_void_p:
    """A compositor never shows such a surface, so it sends it no frame callbacks."""
    names: dict[bytes, int] = {}
    listener = (OnGlobal * 2)(OnGlobal(lambda _, __, name, kind, ___: names.update({kind: name})))
    registry = create(display, GET_REGISTRY, "wl_registry", 1)
    CLIENT.wl_proxy_add_listener(registry, listener, None)
    CLIENT.wl_display_roundtrip(display)
    compositor = create(registry, BIND, "wl_compositor", 4, names[b"wl_compositor"], b"wl_compositor", 4)
    CLIENT.wl_proxy_destroy(registry)
    return create(compositor, CREATE_SURFACE, "wl_surface", 4)


@pytest.fixture
def hidden(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Iterator[touchup.Window]:
    folder: Path = tmp_path_factory.mktemp("weston")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
    command = ["weston", "--backend=headless-backend.so", "--use-pixman", "--no-config", "--socket=touchup"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            driver.wait_until((folder / "touchup").exists)
            display = c_void_p(CLIENT.wl_display_connect(b"touchup"))
            assert display.value
            yield touchup.Window("wayland", display.value, surface_without_a_role(display).value or 0)
        finally:
            server.terminate()


def test_a_hidden_window_holds_up_neither_its_thread_nor_other_targets(hidden: touchup.Window) -> None:
    def render_both() -> list[bool]:
        with touchup.Renderer("gpu") as renderer, renderer.window(hidden, WIDTH, HEIGHT) as target:
            board = Board(renderer)
            presented = []
            for _ in range(2):
                assert board.paints_offscreen()
                presented.append(board.canvas.render(target).presented)
            assert board.paints_offscreen()

            # It still gets a frame now and then, without which an unmapped surface would never be shown again.
            driver.wait_until(lambda: board.canvas.render(target).presented)
            target.set_present_mode("mailbox")
            for _ in range(8):
                board.step()
                presented.append(board.canvas.render(target).presented)
            return presented

    assert driver.finished(render_both) == [True, False] + 8 * [True]
