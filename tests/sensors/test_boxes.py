import numpy as np

from sensors.pages.boxes import boxes_of
from sensors.pages.marks import Mark


def scattered(count, largest, random):
    corners, sizes = random.integers(400, size=(count, 2)), random.integers(1, largest, (count, 2))
    places = np.hstack([corners, corners + sizes, sizes.prod(axis=1, keepdims=True)]).tolist()
    return [Mark((number,), *place) for number, place in enumerate(places)]


def test_a_mark_is_in_the_smallest_box_round_its_middle():
    def home(mark):
        round_it = (b for b in boxes if b.top <= mark.y < b.bottom and b.left <= mark.x < b.right)
        return min(round_it, key=lambda box: box.area, default=None)

    random = np.random.default_rng(0)
    marks, boxes = (
        scattered(300, 30, random),
        scattered(200, 40, random) + scattered(5, 300, random),
    )
    homes = boxes_of(marks, boxes)
    assert homes == [*map(home, marks)] and None in homes and any(homes)
    assert boxes_of(marks[:1], boxes) == homes[:1] and boxes_of([], boxes) == []
