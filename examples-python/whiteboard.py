"""A whiteboard in a Tk window: whiteboard.py.

Each stroke is a chunk. The canvas finds the strokes under the pointer, a marquee or the eraser, and the pixels that an
edit has changed. The eraser cuts the strokes' paths, so what it took stays away when they move, and is in no export.
"""

import math
import tkinter as tk
from collections.abc import Generator
from tkinter import filedialog, messagebox
from typing import NamedTuple

import touchup
from touchup import Chunk, Path, Scene, Transform

INK, HIGHLIGHT = "#1c2541", "#2f81f7"
THIN, THICK, ERASER = 2, 9, 24
TOLERANCE = 4

Point = tuple[int, int]
# A tool starts when the button goes down, is sent each later position, and is closed when the button comes up.
Gesture = Generator[None, Point, None]


class Stroke(NamedTuple):
    outline: Path
    transform: Transform = Transform.translate(0, 0)


class Whiteboard:
    def __init__(self, window: tk.Tk, width: int = 900, height: int = 600) -> None:
        self.canvas = touchup.Renderer().canvas(width, height)
        self.page = self.canvas.group()
        self.marks = self.canvas.add(Scene())
        self.marks.hittable = False
        self.strokes: dict[Chunk, Stroke] = {}
        self.selected: list[Chunk] = []
        self.band: tuple[int, int, int, int] | None = None
        # For each gesture, what its chunks were before it. A new chunk was None.
        self.history: list[dict[Chunk, Stroke | None]] = []
        self.gesture: Gesture | None = None
        self.shown_frame = 0

        self.tools = {"Draw": self.draw, "Select": self.select, "Erase": self.erase}
        self.tool = tk.StringVar(window, "Draw")
        bar = tk.Frame(window, name="bar")
        bar.pack(fill="x")
        for name in self.tools:
            tk.Radiobutton(bar, name=name.lower(), text=name, value=name, variable=self.tool).pack(side="left")
        for name, command in ("Export", self.export), ("Undo", self.undo):
            tk.Button(bar, name=name.lower(), text=name, command=command).pack(side="right")

        self.photo = tk.PhotoImage(master=window, width=width, height=height)
        area = tk.Canvas(window, name="area", width=width, height=height, highlightthickness=0)
        area.create_image(0, 0, image=self.photo, anchor="nw")
        area.pack()
        area.bind("<ButtonPress-1>", self.press)
        area.bind("<B1-Motion>", self.move)
        area.bind("<ButtonRelease-1>", lambda _: self.release())
        window.bind("<Control-z>", lambda _: self.undo())
        window.title("Whiteboard")
        window.resizable(False, False)
        self.show()

    def draw(self, point: Point) -> Gesture:
        self.selected = []
        chunk = self.canvas.add(Scene(), parent=self.page)
        points, widths = [point], [THICK / 2]
        while True:
            self.edit(chunk, Stroke(Path.variable_stroke(points, widths)))
            points.append((yield))
            # Tk reports no pressure, so a slow pen counts as a heavy one.
            wanted = max(THIN, THICK - math.dist(*points[-2:]) / 3)
            widths.append(0.7 * widths[-1] + 0.3 * wanted)

    def erase(self, point: Point) -> Gesture:
        self.selected = []
        previous = point
        while True:
            swept = Path.variable_stroke([previous, point], ERASER)
            for chunk in self.canvas.chunks_in(swept):
                outline, transform = self.strokes[chunk]
                self.edit(chunk, Stroke(outline.difference(swept.transformed(transform.inverse())), transform))
            previous, point = point, (yield)

    def select(self, start: Point) -> Gesture:
        hit = self.canvas.hit_test(start, TOLERANCE)
        if hit is None or hit.chunk is None:
            return self.marquee(start)
        if hit.chunk not in self.selected:
            self.selected = [hit.chunk]
        return self.drag(start)

    def marquee(self, start: Point) -> Gesture:
        self.selected = []
        try:
            while True:
                (x0, x1), (y0, y1) = map(sorted, zip(start, (yield), strict=True))
                self.band = x0, y0, x1, y1
                self.selected = self.canvas.chunks_in(self.band)
        finally:
            self.band = None

    def drag(self, previous: Point) -> Gesture:
        while True:
            point = yield
            step, previous = Transform.translate(point[0] - previous[0], point[1] - previous[1]), point
            for chunk in self.selected:
                outline, transform = self.strokes[chunk]
                self.edit(chunk, Stroke(outline, step @ transform))

    def edit(self, chunk: Chunk, stroke: Stroke) -> None:
        self.history[-1].setdefault(chunk, self.strokes.get(chunk))
        self.place(chunk, stroke)

    def place(self, chunk: Chunk, stroke: Stroke) -> None:
        if chunk not in self.strokes or self.strokes[chunk].outline is not stroke.outline:
            scene = Scene()
            scene.fill(stroke.outline, INK)
            chunk.replace(scene)
        chunk.transform = stroke.transform
        self.strokes[chunk] = stroke

    def undo(self) -> None:
        self.release()
        self.selected = []
        for chunk, stroke in (self.history.pop() if self.history else {}).items():
            if stroke is None:
                del self.strokes[chunk]
                chunk.remove()
            else:
                self.place(chunk, stroke)
        self.show()

    def export(self) -> None:
        name = filedialog.asksaveasfilename(defaultextension=".pdf", filetypes=[("PDF", ".pdf"), ("SVG", ".svg")])
        if not name:
            return
        self.marks.visible = False
        try:
            self.canvas.save(name)
        except touchup.Error as error:
            messagebox.showerror("Export", str(error))
        finally:
            self.marks.visible = True

    def press(self, event: "tk.Event[tk.Canvas]") -> None:
        self.history.append({})
        self.gesture = self.tools[self.tool.get()]((event.x, event.y))
        next(self.gesture)
        self.show()

    def move(self, event: "tk.Event[tk.Canvas]") -> None:
        if self.gesture:
            self.gesture.send((event.x, event.y))
            self.show()

    def release(self) -> None:
        if self.gesture:
            self.gesture.close()
            self.gesture = None
            if not self.history[-1]:
                self.history.pop()
            self.show()

    def show(self) -> None:
        """Outline the selection, render, and copy the damage to the window."""
        marks = Scene()
        for box in filter(None, [self.band, *(chunk.bounds for chunk in self.selected)]):
            marks.stroke_rect(box, HIGHLIGHT)
        self.marks.replace(marks)
        self.canvas.render()
        changes = self.canvas.changes(self.shown_frame)
        self.shown_frame = changes.frame_id
        for (x0, y0, x1, y1), pixels in changes:
            self.photo.put(b"P6 %d %d 255 " % (x1 - x0, y1 - y0) + pixels[..., :3].tobytes(), to=(x0, y0))


if __name__ == "__main__":
    root = tk.Tk()
    Whiteboard(root)
    root.mainloop()
