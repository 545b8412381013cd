import gzip
import hashlib
import struct
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensors import InputError, load_deck
from sensors.readers import mnist
from tests.sensors.pages import DIGITS, drawn

PAGES = np.stack([drawn(DIGITS[digit], 0.12, 28) for digit in "237"])
IMAGES, LABELS = "train-images-idx3-ubyte", "train-labels-idx1-ubyte"


def idx(values, code=0x08, kind="u1"):
    values = np.asarray(values)
    header = struct.pack(f">HBB{values.ndim}I", 0, code, values.ndim, *values.shape)
    return header + values.astype(kind).tobytes()


FILES = {
    IMAGES: idx(PAGES),
    LABELS: idx([2, 3, 7]),
    "t10k-images-idx3-ubyte": idx(PAGES[2:]),
    "t10k-labels-idx1-ubyte": idx([7]),
}


def write(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(gzip.compress(contents) if name.endswith(".gz") else contents)
    return folder


@pytest.mark.parametrize(
    "spellings",
    [
        lambda name: [name],
        lambda name: [f"{name}.gz"],
        lambda name: [f"MNIST/raw/{name}", f"MNIST/raw/{name}.gz"],
        lambda name: [name.replace("-idx", ".idx"), f"{name}/{name}"],
        lambda name: ["fashion_" + name.replace("t10k", "test").upper()],
    ],
)
def test_the_usual_file_names(spellings, tmp_path):
    write(tmp_path, {new: data for name, data in FILES.items() for new in spellings(name)})
    deck = load_deck(tmp_path)
    assert deck.labels == ["2", "3", "7"]
    assert np.array_equal(deck.ink, PAGES)
    assert load_deck(tmp_path, "test").labels == ["7"]


def test_one_file_of_a_pair_may_be_named(tmp_path):
    assert load_deck(write(tmp_path, FILES) / "t10k-images-idx3-ubyte").labels == ["7"]


def test_other_number_types(tmp_path):
    write(tmp_path, {IMAGES: idx(PAGES / 255, 0x0D, ">f4"), LABELS: idx([2, 3, 700], 0x0C, ">i4")})
    deck = load_deck(tmp_path)
    assert deck.labels == ["2", "3", "700"]
    assert np.array_equal(deck.ink, PAGES)


def test_emnist_is_set_upright(tmp_path):
    files = {f"emnist-{IMAGES}": idx(PAGES.transpose(0, 2, 1)), f"emnist-{LABELS}": FILES[LABELS]}
    assert np.array_equal(load_deck(write(tmp_path, files)).ink, PAGES)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({IMAGES: b"<html>Not found</html>"}, "not an IDX file"),
        ({IMAGES: FILES[IMAGES][:-1]}, "shorter than its header"),
        ({IMAGES: FILES[IMAGES] + b"\0"}, "longer than its header"),
        ({IMAGES: gzip.compress(FILES[IMAGES])[:-20]}, "ended before"),
        ({IMAGES: struct.pack(">4I", 0x803, 2**31, 28, 28)}, "more than 2,000,000 slides"),
        ({LABELS: idx([2, 3])}, "3 images but there are 2 labels"),
        ({LABELS: FILES[IMAGES]}, "dimensions"),
        ({f"other-{IMAGES}": FILES[IMAGES]}, "more than one"),
    ],
)
def test_unusable_files(files, message, tmp_path):
    with pytest.raises(InputError, match=message):
        load_deck(write(tmp_path, FILES | files))


def test_training_files_never_stand_in_for_test_files(tmp_path):
    with pytest.raises(InputError, match="for the test split"):
        load_deck(write(tmp_path, {name: FILES[name] for name in (IMAGES, LABELS)}), "test")


@pytest.mark.filterwarnings("error")
@given(
    st.sampled_from([(0x08, 1), (0x09, 1), (0x0B, 2), (0x0C, 4), (0x0D, 4), (0x0E, 8), (0x0A, 1)]),
    st.tuples(st.integers(0, 3), st.integers(0, 5), st.integers(0, 5)),
    st.sampled_from([0, 0, 0, 1, -1]),
    st.data(),
)
def test_any_bytes_give_a_deck_or_one_line(tmp_path_factory, kind, shape, surplus, data):
    size = max(int(np.prod(shape)) * kind[1] + surplus, 0)
    images = struct.pack(">HBB3I", 0, kind[0], 3, *shape)
    images += data.draw(st.binary(min_size=size, max_size=size))
    folder = write(tmp_path_factory.mktemp("idx"), {IMAGES: images, LABELS: idx(range(shape[0]))})
    try:
        assert len(load_deck(folder)) == shape[0]
    except InputError as error:
        assert "\n" not in str(error)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The folder that a loopback server offers as the second mirror; the first has nothing."""
    served = write(tmp_path / "served", {f"{name}.gz": data for name, data in FILES.items()})
    server = HTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=served))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    address = f"http://127.0.0.1:{server.server_port}/"
    checksums = {name: hashlib.md5(data).hexdigest() for name, data in FILES.items()}
    monkeypatch.setattr(mnist, "MIRRORS", (f"{address}gone/", address))
    monkeypatch.setattr(mnist, "CHECKSUMS", checksums)
    monkeypatch.setenv("MARK1_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    yield served
    server.shutdown()
    server.server_close()


def test_mnist_is_downloaded_once(mirror):
    assert load_deck("mnist").labels == ["2", "3", "7"]
    mirror.rename("withdrawn")
    assert load_deck("mnist", "test").labels == ["7"]


def test_a_damaged_copy_is_fetched_again(mirror):
    write(mnist.mnist_folder(), {f"{IMAGES}.gz": idx(PAGES[::-1])})
    assert np.array_equal(load_deck("mnist").ink, PAGES)


def test_a_wrong_download_is_not_kept(mirror):
    write(mirror, {f"{IMAGES}.gz": idx(PAGES[::-1])})
    with pytest.raises(InputError, match="wrong checksum"):
        load_deck("mnist")
    assert not list(mnist.mnist_folder().iterdir())


def test_offline_the_message_says_where_to_put_the_files(mirror):
    mirror.rename("withdrawn")
    with pytest.raises(InputError, match=IMAGES) as error:
        load_deck("mnist")
    assert str(mnist.mnist_folder()) in str(error.value)
    write(mnist.mnist_folder(), FILES)
    assert len(load_deck("mnist")) == 3


def test_the_checksums_are_those_of_mnist(data):
    for name, checksum in mnist.CHECKSUMS.items():
        contents = gzip.decompress((data / "mnist" / f"{name}.gz").read_bytes())
        assert hashlib.md5(contents).hexdigest() == checksum
