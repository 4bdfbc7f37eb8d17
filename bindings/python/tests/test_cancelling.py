"""Stopping a render: from another thread, and by Ctrl-C. The scene would take a minute or more to finish."""

import textwrap

from support import CPU, HEIGHT, WIDTH, run_python

ENDLESS = """
    import os, signal, threading, time
    import numpy as np
    import touchup

    renderer = touchup.Renderer("cpu", threads=1)
    canvas = renderer.canvas(16384, 128)
    veil, scene = touchup.Scene(), touchup.Scene()
    veil.fill_rects(np.tile((0, 0, 16384, 128), (1000, 1)), (200, 0, 0, 3))
    for _ in range(300):
        scene.draw(veil)
    chunk = canvas.add(scene)

    def repeat(action):
        def run():
            while not is_over:
                time.sleep(0.2)
                if not is_over:
                    action()
        threading.Thread(target=run, daemon=True).start()

    def interrupt():
        os.kill(os.getpid(), signal.SIGINT)

    is_over = False
"""


def run_after_setup(source):
    return run_python(textwrap.dedent(ENDLESS) + textwrap.dedent(source)).split()


def test_another_thread_cancels_a_render():
    printed = run_after_setup("""
        repeat(renderer.cancel)
        try:
            canvas.render()
        except touchup.CancelledError:
            print(canvas.pending_damage() == [(0, 0, 16384, 128)])
    """)
    assert printed == ["True"]


def test_cancelling_spares_a_render_that_starts_later():
    canvas = CPU.canvas(WIDTH, HEIGHT)
    CPU.cancel()
    assert canvas.render().full


def test_ctrl_c_stops_a_render_and_the_next_one_completes_it():
    printed = run_after_setup("""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            threading.Timer(0.5, interrupt).start()
            canvas.render()
        except KeyboardInterrupt as error:
            print(error.__context__)
        chunk.visible = False
        print(canvas.render().full)
    """)
    assert printed == ["None", "True"]


def test_a_render_goes_on_if_the_handler_raises_nothing():
    printed = run_after_setup("""
        def hide(*_):
            global is_over
            is_over = True
            chunk.visible = False

        signal.signal(signal.SIGINT, hide)
        repeat(interrupt)
        print(canvas.render().full, chunk.visible)
    """)
    assert printed == ["True", "False"]
