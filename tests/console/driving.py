"""Works the console as a person would, by posting real events to its window."""

import time
from contextlib import contextmanager

import numpy as np
import pygame
from pygame import Event

from mark1.console.exhibit.plan import Plan
from mark1.console.launch import begin, opened

FRAME = 1 / 30
PATIENCE = 180

# Figures, as strokes through points on the pad.
T = [[(0.2, 0.2), (0.8, 0.2)], [(0.5, 0.2), (0.5, 0.8)]]
L = [[(0.3, 0.15), (0.3, 0.8), (0.75, 0.8)]]
X = [[(0.25, 0.2), (0.75, 0.8)], [(0.75, 0.2), (0.25, 0.8)]]
SEVEN = [[(0.25, 0.2), (0.72, 0.18), (0.42, 0.82)]]

KEYS = [
    *"srzfceb1234567uhmt+-[]?",
    "space",
    "tab",
    "return",
    "escape",
    "left",
    "right",
    "page down",
    "down",
    "delete",
]
LEFT_ALONE = (
    "dialog.up",
    "header.lesson",
    "camera.switch",
    "header.scenarios",
    "header.workbench",
    "option.large",
    "option.Pen capitals",
)


@contextmanager
def operating(machine=None, size=(1280, 720), play=None, recovery=None, **settings):
    plan = Plan(machine, size=size, **settings)
    with opened(plan, off_screen=True, recovery=recovery) as (shell, console):
        pygame.event.clear()
        console.start(play) if play else begin(console, plan)
        del console  # A kiosk must be able to let go of it.
        operator = Operator(shell)
        operator.settle()
        yield operator


class Operator:
    def __init__(self, shell):
        self.shell, self.window = shell, shell.window

    @property
    def console(self):
        return self.shell.view

    @property
    def session(self):
        return self.console.session

    @property
    def machine(self):
        return self.session.machine

    @property
    def answer(self):
        return self.session.showing.label

    def frame(self, seconds=0.0):
        self.shell.frame(pygame.event.get(), seconds)

    def post(self, kind, **details):
        pygame.event.post(Event(kind, details))

    def until(self, condition, seconds=0.0):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.window.message
            time.sleep(0.01)
            self.frame(seconds)

    def settle(self):
        """Handle the posted events and wait for any jobs, while no time passes."""
        self.frame()
        self.until(lambda: not self.window.background.waiting)

    def wait(self, seconds, frame=FRAME):
        for _ in range(round(seconds / frame)):
            self.frame(frame)
        self.settle()

    def rest(self):
        """Let needles come to rest and tooltips appear."""
        self.settle()
        self.wait(1, 0.25)

    def place(self, name, across=0.5, down=0.5):
        control = self.shell.layer.find(name)
        assert control, f"no {name} among {[control.name for control in self.shell.layer.all]}"
        rect = control.rect
        return int(rect.left + across * rect.width), int(rect.top + down * rect.height)

    def move(self, position):
        self.post(pygame.MOUSEMOTION, pos=position, rel=(0, 0), buttons=(0, 0, 0))

    def point(self, *where):
        self.move(self.place(*where))
        self.settle()

    def drag(self, *positions, button=1):
        self.post(pygame.MOUSEBUTTONDOWN, pos=positions[0], button=button)
        for position in positions[1:]:
            self.move(position)
        self.post(pygame.MOUSEBUTTONUP, pos=positions[-1], button=button)
        self.settle()

    def click(self, *where, button=1):
        self.drag(self.place(*where), button=button)

    def choose(self, menu, option):
        self.click(menu)
        self.click(f"option.{option}")

    def draw(self, figure, shift=0.0, button=1):
        for stroke in figure:
            corners = np.array(stroke) + shift
            along = np.linspace(0, len(corners) - 1, 6 * len(corners) - 5)
            points = [np.interp(along, range(len(corners)), axis) for axis in corners.T]
            self.drag(*(self.place("pad.paper", *at) for at in np.transpose(points)), button=button)

    def key(self, name, ctrl=False, shift=False):
        modifiers = pygame.KMOD_LCTRL * ctrl | pygame.KMOD_LSHIFT * shift
        character = name if len(name) == 1 else ""
        self.post(pygame.KEYDOWN, key=pygame.key.key_code(name), mod=modifiers, unicode=character)
        self.settle()

    def type(self, text):
        """Type a line and press Enter."""
        self.post(pygame.TEXTINPUT, text=str(text))
        self.key("return")

    def tab_to(self, name):
        for _ in self.shell.layer.all:
            self.key("tab")
            if self.shell.layer.focus.name == name:
                return
        raise AssertionError(f"Tab never reaches {name}")

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))
        self.settle()

    def undo(self, times=1, redo=False):
        for _ in range(times):
            self.key("z", ctrl=True, shift=redo)

    def restore(self, name):
        """Choose unsaved work from the offer, by the start of its name."""
        self.click("unsaved.menu")
        self.click(
            next(c.name for c in self.shell.layer.all if c.name.startswith(f"option.{name}"))
        )

    def close(self):
        self.key("q", ctrl=True)
        assert self.window.closed

    def name_class(self, name):
        self.click("pad.new_class")
        self.type(name)

    def teach(self, label, figure, shift=0.0):
        self.draw(figure, shift)
        self.click(f"class.{label}")

    def pixel(self, *where):
        return self.shell.display.get_surface().get_at(self.place(*where))[:3]


def fumble(operator, chance):
    """Do one thing at random, without waiting for any jobs that it starts."""
    controls = [c for c in operator.shell.layer.all if c.name not in LEFT_ALONE]
    control = chance.choice(controls)
    here, there = (operator.place(control.name, chance.random(), chance.random()) for _ in "ab")
    luck = chance.random()
    if luck < 0.55:
        button = chance.choice((1, 1, 1, 3))
        operator.post(pygame.MOUSEBUTTONDOWN, pos=here, button=button)
        operator.move(there)
        operator.post(pygame.MOUSEBUTTONUP, pos=there, button=button)
    elif luck < 0.8 and getattr(operator.shell.layer.focus, "name", "") not in LEFT_ALONE:
        name = chance.choice(KEYS)
        operator.post(pygame.KEYDOWN, key=pygame.key.key_code(name), mod=0, unicode=name[:1])
    elif luck < 0.9 and operator.shell.layer.find("pad.paper"):
        operator.draw(chance.choice((T, SEVEN)), chance.random() / 8)
    else:
        operator.post(pygame.TEXTINPUT, text=chance.choice("abc"))
    operator.frame(chance.choice((0, 0.02, 0.3)))
