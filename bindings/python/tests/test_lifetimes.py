import itertools
import os
import sys
import threading
import time

import pytest
from support import CPU, FONT_FILE, RED, recorded, run_python

import touchup


def test_objects_close_in_any_order():
    for order in itertools.permutations(range(5)):
        renderer, scene = touchup.Renderer("cpu"), recorded("fill_rect", (0, 0, 4, 4), RED)
        canvas, target = renderer.canvas(4, 4), renderer.target(4, 4)
        objects = [renderer, scene, canvas, target, canvas.add(scene)]
        for index in order:
            if not (canvas.closed or target.closed or objects[4].closed):
                canvas.render(target)
                assert tuple(target.to_numpy()[0, 0]) == RED
            objects[index].close()
            objects[index].close()
        assert all(closed.closed for closed in objects)


def test_a_closed_object_raises_and_says_so():
    uses = [
        (touchup.Scene(), lambda scene: scene.fill_rect((0, 0, 1, 1), RED)),
        (touchup.Path("M0 0 H1"), lambda path: touchup.Scene().fill(path, RED)),
        (touchup.Font(FONT_FILE), lambda font: font.measure("a", 9)),
        (touchup.Renderer("cpu"), lambda renderer: renderer.target(1, 1)),
        (CPU.canvas(1, 1), touchup.Canvas.render),
        (CPU.target(1, 1), touchup.Target.to_numpy),
        (CPU.canvas(1, 1).group(), touchup.Chunk.remove),
        (CPU.canvas(1, 1).render(), lambda frame: frame.damage),
    ]
    for made, use in uses:
        with made as entered:
            assert entered is made and repr(made).startswith(f"<touchup.{type(made).__name__} ") and not made.closed
        assert repr(made) == f"<touchup.{type(made).__name__} closed>"
        with pytest.raises(touchup.ClosedError, match="closed"):
            use(made)


def test_a_canvas_is_freed_with_its_last_reference():
    renderer = touchup.Renderer("cpu")
    chunk = renderer.canvas(4, 4).add(recorded("fill_rect", (0, 0, 4, 4), RED))
    own = chunk.canvas.target
    chunk.canvas.render()
    del chunk
    assert renderer.metrics.tracked_chunks == 1 and tuple(own.to_numpy()[0, 0]) == RED
    del own
    assert renderer.metrics.tracked_chunks == 0


def test_other_threads_run_during_a_render():
    canvas, state, seen = CPU.canvas(1000, 1000), ["starting"], set()

    def watch():
        while state != ["over"]:
            seen.update(state)
            time.sleep(0)

    # With no forced switches, the watcher sees "rendering" only if the render itself gives up the GIL.
    interval, watcher = sys.getswitchinterval(), threading.Thread(target=watch)
    sys.setswitchinterval(1000)
    try:
        watcher.start()
        for _ in range(2000):
            state[0] = "rendering"
            canvas.render(full=True)
            state[0] = "between"
            if "rendering" in seen:
                break
    finally:
        state[0] = "over"
        sys.setswitchinterval(interval)
        watcher.join()
    assert "rendering" in seen


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_exit_with_objects_alive_in_cycles_and_in_flight(backend):
    run_python(f"""
        import sys, touchup
        touchup.set_log_level("error")
        renderer, scene = touchup.Renderer({backend!r}), touchup.Scene()
        scene.fill_circle((9, 9), 5, "red")
        canvas = renderer.canvas(400, 400)
        cycle = [canvas.add(scene), renderer.target(9, 9), canvas.render(wait=False), touchup.Path("M0 0")]
        cycle.append(cycle)
        sys.kept = touchup._library.kept = renderer.canvas(9, 9), scene.copy()
    """)


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_a_forked_child_raises_and_can_start_again(backend):
    printed = run_python(f"""
        import os, signal, sys, threading, warnings, touchup
        warnings.simplefilter("ignore", DeprecationWarning)
        renderer, scene = touchup.Renderer({backend!r}, threads=2), touchup.Scene()
        scene.fill_rect((0, 0, 9, 9), "red")
        canvas, target = renderer.canvas(400, 300), renderer.target(9, 9)
        chunk, done = canvas.add(scene), threading.Event()
        canvas.render()

        def work():
            while not done.is_set():
                scene.fill_circles([(99, 99)] * 500, 1, "blue")
                canvas.render(full=True), canvas.to_numpy()

        worker = threading.Thread(target=work)
        worker.start()
        for _ in range(5):
            if os.fork() == 0:
                signal.alarm(20)
                uses = [canvas.render, canvas.to_numpy, chunk.remove, target.to_png, lambda: renderer.target(1, 1)]
                for use in uses + [lambda: touchup.Renderer("gpu")] * ({backend!r} == "gpu"):
                    try:
                        sys.exit(f"{{use}} gave {{use()}}")
                    except touchup.ForkError:
                        pass
                assert canvas.closed and chunk.closed
                renderer.close()
                own = touchup.Renderer("auto" if {backend!r} == "gpu" else "cpu").canvas(400, 300)
                own.add(scene), own.render()
                sys.exit(own.to_numpy()[0, 0].tolist() != [255, 0, 0, 255])
            print(os.wait()[1], flush=True)
        done.set(), worker.join()
        print(canvas.render(full=True).damage_pixels)
    """)
    assert printed.split() == ["0"] * 5 + ["120000"]


@pytest.mark.parametrize("backend", ["cpu", "auto"])
def test_idle_workers_are_gone_at_a_fork_and_come_back(backend: str) -> None:
    # Python 3.12 warns if the system counts other threads. This counts at the same point, in any version.
    source = f"""
        import os, pathlib, warnings, touchup
        warnings.simplefilter("error")

        def threads():
            return int(pathlib.Path("/proc/self/stat").read_text().rpartition(")")[2].split()[17])

        os.register_at_fork(after_in_parent=lambda: print(threads()))
        scene = touchup.Scene()
        scene.fill_circles([(x, 500) for x in range(1000)], 400, "blue")
        # The canvas keeps the closed renderer's threads. No GPU has that vendor, so "auto" only looks for one.
        with touchup.Renderer({backend!r}, threads=4, vendor_id=0xFFFF) as renderer:
            canvas = renderer.canvas(1000, 1000)
        canvas.add(scene)
        for _ in range(20):
            canvas.render(full=True)
            print(threads(), flush=True)
            if os.fork() == 0:
                os._exit(0)
            os.wait()
    """
    assert run_python(source, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}).split() == ["4", "1"] * 20


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_renderer_works_on_after_a_fork(renderer: touchup.Renderer) -> None:
    canvas = renderer.canvas(4, 4)
    canvas.add(recorded("fill_rect", (0, 0, 4, 4), RED))
    if (child := os.fork()) == 0:
        os._exit(0)
    os.waitpid(child, 0)
    canvas.render()
    assert tuple(canvas.to_numpy()[0, 0]) == RED


@pytest.mark.parametrize("runtime_folder", [{}, {"XDG_RUNTIME_DIR": "relative"}])
def test_a_renderer_prints_nothing_on_a_server(runtime_folder: dict[str, str]) -> None:
    server = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_RUNTIME", "WAYLAND"))}
    source = 'import touchup; touchup.Renderer("auto"); touchup.Renderer("gpu").recover()'
    assert run_python(source, env=server | runtime_folder) == ""
