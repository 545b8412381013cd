"""The wait before the first machine is ready, and closing during it."""

import os
import subprocess
import sys

from mark1.console.exhibit.plan import Plan
from mark1.console.launch import opened
from tests.console.driving import L, Operator


def test_the_retina_follows_the_pad_before_there_is_a_machine():
    with opened(Plan(size=(1280, 720)), off_screen=True) as (shell, console):
        operator = Operator(shell)
        operator.draw(L)
        retina = operator.session.input.retina
        assert retina[4:15, 6].all() and retina[16, 7:14].all() and not retina[:14, 8:].any()
        console.start()
        operator.settle()
        operator.wait(10, frame=1)
        assert operator.answer == "L"


FRAMES = """
import threading
from numba.core import event
from tests.console.driving import L, operating

class Watch(event.Listener):
    def on_start(self, started):
        if threading.current_thread() is threading.main_thread():
            print(started.data["dispatcher"].py_func.__name__)

    def on_end(self, _):
        pass

with event.install_listener("numba:compile", Watch()), operating() as operator:
    operator.wait(2, frame=0.5)
    operator.draw(L)
    operator.click("class.O")
    operator.draw([[(0.1, 0.3), (0.1, 0.7)], [(0.8, 0.3), (0.8, 0.7)]])
    operator.key("f2")
    operator.key("s")
"""


def test_on_a_first_run_no_frame_waits_for_the_compiler(tmp_path, pytestconfig):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    command = [sys.executable, "-c", FRAMES]
    assert not subprocess.check_output(command, env=environment, cwd=pytestconfig.rootpath)


BUSY = """
import threading, time
from mark1.console.background import Background

background, begun = Background(), threading.Event()
background.add(lambda: (begun.set(), time.sleep(0.3), print("ended")))
background.add(lambda: print("too late"))
begun.wait()
background.close()
"""


def test_closing_lets_the_present_job_end_and_drops_the_rest():
    assert subprocess.check_output([sys.executable, "-c", BUSY], text=True) == "ended\n"
