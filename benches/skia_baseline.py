#!/usr/bin/env python3
"""Time Skia on cases of one workload, for touchup-bench.

Skia is used as a careful host would use it: one recorded picture per chunk, only the chunks that
meet the damage replayed, clipped to it. Finding the chunks is left out of the time, in Skia's
favour. Needs skia-python and numpy; the GPU run (Ganesh on OpenGL) needs libEGL and libGL.

For each case, standard output gets one line of JSON and then the last picture as raw RGBA.
"""

import argparse
import ctypes
import functools
import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import skia  # type: ignore[import-not-found, import-untyped, unused-ignore]

Json = dict[str, Any]
Box = list[float]
MAX_DAMAGE_RECTS = 100
SPRITE_SIDE = 40


def make_egl_context_current() -> None:
    egl, pointer = ctypes.CDLL("libEGL.so.1"), ctypes.c_void_p
    egl.eglGetProcAddress.restype = egl.eglCreateContext.restype = pointer

    def extension(name: bytes, *signature: Any) -> Any:
        return ctypes.CFUNCTYPE(*signature)(egl.eglGetProcAddress(name))

    devices, count = (pointer * 8)(), ctypes.c_int()
    extension(b"eglQueryDevicesEXT", ctypes.c_uint, ctypes.c_int, pointer, pointer)(8, devices, ctypes.byref(count))
    platform_device, opengl_api = 0x313F, 0x30A2
    get_display = extension(b"eglGetPlatformDisplayEXT", pointer, ctypes.c_uint, pointer, pointer)
    display = pointer(get_display(platform_device, devices[0], None))
    if not (egl.eglInitialize(display, None, None) and egl.eglBindAPI(opengl_api)):
        raise SystemExit("no EGL device")
    context = pointer(egl.eglCreateContext(display, None, None, None))
    if not egl.eglMakeCurrent(display, None, None, context):
        raise SystemExit("no OpenGL context")


def open_surface(info: skia.ImageInfo, cpu: bool, samples: int) -> tuple[skia.Surface, Callable[[], None], str]:
    """A surface, the call that waits until it is drawn, and the name of its device."""
    if cpu:
        return skia.Surface.MakeRaster(info), lambda: None, "raster, 1 thread"
    make_egl_context_current()
    context = skia.GrDirectContext.MakeGL(skia.GrGLInterface.MakeEGL())
    surface = context and skia.Surface.MakeRenderTarget(context, skia.Budgeted.kNo, info, samples)
    if not surface:
        raise SystemExit(f"no OpenGL surface with {samples} samples")
    gl, gl_renderer = ctypes.CDLL("libGL.so.1"), 0x1F01
    gl.glGetString.restype = ctypes.c_char_p

    def finish() -> None:
        context.flushAndSubmit()
        gl.glFinish()

    return surface, finish, gl.glGetString(gl_renderer).decode()


def parse_path(data: str) -> skia.Path:
    path = skia.Path()
    verbs = {"M": path.moveTo, "L": path.lineTo, "C": path.cubicTo, "Z": path.close}
    for verb, numbers in re.findall(r"([MLCZ])([^MLCZ]*)", data):
        verbs[verb](*map(float, numbers.split()))
    return path


@functools.cache
def sprite() -> skia.Image:
    """The twin of `sprite_pixels` in src/workload.rs."""
    y, x = np.mgrid[:SPRITE_SIDE, :SPRITE_SIDE]
    alpha = np.clip(40 * (SPRITE_SIDE - 4 - abs(2 * x + 1 - SPRITE_SIDE) - abs(2 * y + 1 - SPRITE_SIDE)), 0, 255)
    pixels = np.dstack([level * alpha // 255 for level in (6 * x, 6 * y, 200, 255)]).astype(np.uint8)
    return skia.Image.fromarray(pixels, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType)


def record(chunk: Json, typeface: skia.Typeface) -> skia.Picture:
    recorder = skia.PictureRecorder()
    canvas = recorder.beginRecording(skia.Rect(*chunk["bounds"]))
    for op in chunk["ops"]:
        if op["op"] == "sprite":
            cosine, sine = op["turn"]
            canvas.save()
            canvas.concat(skia.Matrix.MakeAll(cosine, -sine, op["x"], sine, cosine, op["y"], 0, 0, 1))
            canvas.drawImage(
                sprite(), -SPRITE_SIDE / 2, -SPRITE_SIDE / 2, skia.SamplingOptions(skia.FilterMode.kLinear)
            )
            canvas.restore()
            continue
        paint = skia.Paint(AntiAlias=True, Color=skia.Color(*op["color"]))
        if op["op"] == "circle":
            canvas.drawCircle(op["x"], op["y"], op["radius"], paint)
            continue
        if "gradient" in op:
            line, colors = op["gradient"]["line"], [skia.Color(*op["color"]), skia.Color(*op["gradient"]["to"])]
            shader = skia.GradientShader.MakeLinear([skia.Point(*line[:2]), skia.Point(*line[2:])], colors)
            paint = skia.Paint(AntiAlias=True, Shader=shader)
        if op["op"] == "text":
            font = skia.Font(typeface, op["size"])
            font.setSubpixel(True)
            font.setLinearMetrics(True)
            font.setBaselineSnap(False)
            font.setHinting(skia.FontHinting.kNone)
            canvas.drawString(op["text"], op["x"], op["y"], font, paint)
            continue
        if op["op"] == "stroke":
            paint.setStyle(skia.Paint.kStroke_Style)
            paint.setStrokeWidth(op["width"])
            paint.setStrokeCap(skia.Paint.kRound_Cap)
            paint.setStrokeJoin(skia.Paint.kRound_Join)
        canvas.drawPath(parse_path(op["path"]), paint)
    return recorder.finishRecordingAsPicture()


class Player:
    """A workload's retained state, and the damage that each frame's edits cause."""

    def __init__(self, workload: Json, pictures: list[skia.Picture]) -> None:
        self.background = skia.Color(*workload["background"])
        self.pictures = list(pictures)
        self.bounds = np.array([chunk["bounds"] for chunk in workload["chunks"]], dtype=float)
        self.offsets = np.zeros((len(pictures), 2))
        self.view = [1.0, 0.0, 0.0]
        self.screen: Box = [0, 0, workload["width"], workload["height"]]

    def boxes(self) -> Any:
        return (self.bounds + np.tile(self.offsets, 2)) * self.view[0] + np.tile(self.view[1:], 2)

    def edit(self, frame: Json, recorded: list[skia.Picture]) -> list[Box]:
        replaced, moved = frame.get("replace", []), frame.get("move", [])
        old = self.boxes()
        for change, picture in zip(replaced, recorded, strict=True):
            self.pictures[change["chunk"]] = picture
            self.bounds[change["chunk"]] = change["bounds"]
        for change in moved:
            self.offsets[change["chunk"]] = change["to"]
        self.view = frame.get("view", self.view)
        changed = [change["chunk"] for change in replaced + moved]
        if "view" in frame or len(changed) > MAX_DAMAGE_RECTS:
            return [self.screen]
        new = self.boxes()
        return [[*np.floor(np.minimum(old[i], new[i])[:2]), *np.ceil(np.maximum(old[i], new[i])[2:])] for i in changed]

    def display_list(self, damage: list[Box]) -> skia.Picture:
        recorder, boxes = skia.PictureRecorder(), self.boxes()
        canvas = recorder.beginRecording(skia.Rect(*self.screen))
        for x0, y0, x1, y1 in damage:
            canvas.save()
            canvas.clipRect(skia.Rect(x0, y0, x1, y1))
            canvas.clear(self.background)
            canvas.translate(*self.view[1:])
            canvas.scale(self.view[0], self.view[0])
            met = (boxes[:, 0] < x1) & (boxes[:, 2] > x0) & (boxes[:, 1] < y1) & (boxes[:, 3] > y0)
            for index in np.flatnonzero(met):
                canvas.drawPicture(self.pictures[index], skia.Matrix.Translate(*self.offsets[index]))
            canvas.restore()
        return recorder.finishRecordingAsPicture()


def run_for(step: Callable[[], tuple[float, float]], limit: Json) -> list[tuple[float, float]]:
    """Repeat a step up to the limit's frames and seconds, as `Limit::run` does in timing.rs."""
    samples: list[tuple[float, float]] = []
    began = time.monotonic()
    while len(samples) < limit["max_frames"] and (
        len(samples) < limit["min_frames"] or time.monotonic() - began < limit["seconds"]
    ):
        samples.append(step())
    return samples


def time_case(
    player: Player, frames: list[Json], typeface: skia.Typeface, draw: Callable[[skia.Picture], None], schedule: Json
) -> Json:
    played = 0

    def step() -> tuple[float, float]:
        nonlocal played
        frame = frames[played % len(frames)]
        played += 1
        if schedule["pause_seconds"]:
            time.sleep(schedule["pause_seconds"])
        start = time.perf_counter()
        recorded = [record(change, typeface) for change in frame.get("replace", [])]
        record_seconds = time.perf_counter() - start
        picture = player.display_list(player.edit(frame, recorded))
        start = time.perf_counter()
        draw(picture)
        return (time.perf_counter() - start) * 1e6, record_seconds * 1e6

    draw(player.display_list([player.screen]))
    run_for(step, schedule["warm_up"])
    frame_us, record_us = zip(*run_for(step, schedule["timed"]), strict=True)
    return {"played": played, "frame_us": frame_us, "record_us": record_us}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", type=Path)
    parser.add_argument("font")
    parser.add_argument("schedule", type=json.loads, help="`Schedule` of timing.rs, as JSON")
    parser.add_argument("cases", nargs="+")
    parser.add_argument("--cpu", action="store_true", help="Skia's raster back end")
    parser.add_argument("--samples", type=int, default=0, help="MSAA samples of the GPU target")
    args = parser.parse_args()
    workload = json.loads(args.workload.read_text())
    width, height = workload["width"], workload["height"]
    typeface = skia.Typeface.MakeFromFile(args.font)
    surface, finish, device = open_surface(skia.ImageInfo.MakeN32Premul(width, height), args.cpu, args.samples)
    canvas = surface.getCanvas()

    def draw(picture: skia.Picture) -> None:
        canvas.drawPicture(picture)
        finish()

    pictures = [record(chunk, typeface) for chunk in workload["chunks"]]
    rgba = skia.ImageInfo.Make(width, height, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType)
    for case in args.cases:
        result = time_case(Player(workload, pictures), workload["cases"][case], typeface, draw, args.schedule)
        pixels = bytearray(width * height * 4)
        if not surface.readPixels(rgba, pixels):
            raise SystemExit("could not read the picture back")
        header = json.dumps({"device": f"Skia m{skia.__version__}, {device}", "samples": result})
        sys.stdout.buffer.write(header.encode() + b"\n" + pixels)


if __name__ == "__main__":
    main()
