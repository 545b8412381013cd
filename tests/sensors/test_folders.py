import os
import unicodedata
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from sensors import InputError, Slide, load_deck, read_slide
from sensors.figures import BUILT_IN
from sensors.loading import open_pictures
from sensors.readers import listing, picture_files
from sensors.readers.names import class_name, folder_name
from tests.sensors.pages import DIGITS, drawn, saved

FIGURE = drawn(DIGITS["7"], side=40)
PNG = saved(FIGURE)


def as_folder(files, place):
    for name, contents in files.items():
        (place / "deck" / name).parent.mkdir(parents=True, exist_ok=True)
        (place / "deck" / name).write_bytes(contents)
    return place / "deck"


def as_zip(files, place):
    with zipfile.ZipFile(place / "deck.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return place / "deck.zip"


def pictures(names):
    return dict.fromkeys(names.split(), PNG)


@pytest.mark.parametrize(
    ("names", "train", "test"),
    [
        ("a/1.png a/2.PNG b/1.png", "a a b", "a a b"),
        ("mine/all/a/1.png mine/all/b/1.png mine/cover.png", "a b", "a b"),
        ("a/ann/1.png a/bob/1.png b/ann/1.png", "a a b", "a a b"),
        ("a/1.png", "a", "a"),
        ("train/a/1.png train/b/1.png test/c/1.png val/d/1.png", "a b", "c"),
        ("set/Training/a/1.png set/Testing/b/1.png", "a", "b"),
        ("train_set/a/1.png validation/b/1.png extras/c/1.png", "a", "b"),
        ("train/train/a/1.png train/train/b/1.png test/test/c/1.png", "a b", "c"),
        ("a/train/1.png a/train/2.png a/test/1.png b/train/1.png", "a a b", "a"),
        ("car/1.png train/1.png test/1.png", "car test train", "car test train"),
        ("car/x/1.png train/x/1.png", "car train", "car train"),
        ("%2F/1.png 100%/1.png 5%ab/1.png", "/ 100% 5%ab", "/ 100% 5%ab"),
        ("a/1.png _unsure/1.png _withheld/1.png %5Funsure/1.png", "_unsure a", "_unsure a"),
        ("a/1.png a/scan", "a a", "a a"),
    ],
)
def test_layouts(keep, names, train, test):
    source = keep(pictures(names))
    assert sorted(load_deck(source).labels) == train.split()
    assert sorted(load_deck(source, "test").labels) == test.split()


def test_slides_are_those_of_read_slide_and_progress_is_told(keep):
    calls = []
    deck = load_deck(keep(pictures("a/1.png b/1.png")), progress=lambda *call: calls.append(call))
    assert np.array_equal(deck.ink[1], read_slide(FIGURE).ink)
    assert deck.slide(1).box == pytest.approx(read_slide(FIGURE).box)
    assert calls == [(1, 2), (2, 2)]


def test_large_files_keep_their_order(keep):
    figures = {digit: drawn(strokes, side=200) for digit, strokes in DIGITS.items()}
    deck = load_deck(keep({f"{name}/1.bmp": saved(page, "BMP") for name, page in figures.items()}))
    assert np.array_equal(deck.ink, [read_slide(figures[label]).ink for label in deck.labels])


def test_what_was_left_out_is_listed(keep):
    litter = ".DS_Store __MACOSX/a/._1.png a/._1.png a/Thumbs.db a/notes.txt README"
    files = pictures("a/1.png b/1.png cover.png") | dict.fromkeys(litter.split(), b"text")
    files |= {"b/cut.png": PNG[:80], "b/blank.png": saved(Image.new("L", (9, 9)))}
    deck = load_deck(keep(files))
    assert deck.labels == ["a", "b"]
    assert deck.skipped == (
        ".DS_Store: a hidden or system file",
        "README: not a picture",
        "__MACOSX: a hidden or system file",
        "a/._1.png: a hidden or system file",
        "a/Thumbs.db: a hidden or system file",
        "a/notes.txt: not a picture",
        "b/blank.png: a blank picture",
        "cover.png: not in a class folder",
    )
    assert [line.split(" (")[0] for line in deck.unreadable] == ["b/cut.png: the image is damaged"]


def test_no_class_vanishes_and_a_test_counts_every_picture(keep):
    blanks = dict.fromkeys(["a/0.png", "none/1.png", "none/2.png"], saved(Image.new("L", (9, 9))))
    source = keep(pictures("a/1.png a/2.png") | blanks | {"cut/1.png": b"", "svg/1.svg": b""})
    deck = load_deck(source)
    assert deck.labels == ["a", "a", "none", "none"]
    assert deck.files[0] == f"{source}/a/1.png"
    assert {"a/0.png: a blank picture", "svg: no class, since the folder has no pictures"} < {
        *deck.skipped
    }
    assert deck.unreadable[0].endswith("class 'cut' has no readable picture")
    assert len(load_deck(source, "test")) == len(load_deck(source, keep_blanks=True)) == 5


def test_a_slide_that_was_cleaned_away_is_kept(keep, monkeypatch):
    inked = read_slide(FIGURE)
    slides = iter([inked, inked, Slide(inked.ink * 0, uncleaned=inked)])
    monkeypatch.setattr(picture_files, "_begin", lambda _: next(slides))
    assert list(load_deck(keep(pictures("a/1.png a/2.png a/3.png"))).uncleaned) == [2]


def test_a_pile_of_pictures_is_listed_in_natural_order(keep):
    source = keep(pictures("10.png 9.png b/1.png .hidden.png") | {"notes.txt": b""})
    with open_pictures(source) as pile:
        assert [file.name for file in pile.files] == [
            f"{source}/{name}" for name in ("9.png", "10.png", "b/1.png")
        ]
        assert pile.files[2].open().read() == PNG
        assert len(pile.skipped) == 2
    with open_pictures(source / "b" / "1.png") as pile:
        assert [file.name for file in pile.files] == [f"{source}/b/1.png"]
    with pytest.raises(InputError, match=r"cannot read .*gone"), open_pictures(source / "gone"):
        pass


def test_accents_make_one_class_however_they_are_spelt(keep):
    files = pictures(f"été/1.png {unicodedata.normalize('NFD', 'été')}/2.png 七/1.png")
    assert sorted(load_deck(keep(files)).labels) == ["été", "été", "七"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_zip_names_without_the_utf8_flag(encoding, tmp_path):
    name = "été".encode(encoding)
    path = as_zip({f"{'Q' * len(name)}\\1.png": PNG}, tmp_path)
    path.write_bytes(path.read_bytes().replace(b"Q" * len(name), name))
    assert load_deck(path).classes == ("été",)


@pytest.mark.skipif(os.name == "nt", reason="making links needs a privilege")
def test_links_are_followed_but_not_round_in_circles(tmp_path):
    deck = as_folder(pictures("a/1.png"), tmp_path)
    (deck / "b").symlink_to(deck / "a")
    (deck / "a" / "up").symlink_to(deck)
    assert load_deck(deck).labels == ["a", "b"]


@pytest.mark.parametrize(
    ("files", "split", "message"),
    [
        ({"a/notes.txt": b""}, "train", "holds no pictures"),
        (pictures("1.png 2.png"), "train", "one folder for each class"),
        ({"a/1.png": b"no"}, "train", r"a/1\.png: not a PNG"),
        (pictures("train/a/1.png test/1.png"), "test", "no test folder"),
        (pictures("a/1.png"), "all", "split must be"),
    ],
)
def test_unusable_decks(keep, files, split, message):
    with pytest.raises(InputError, match=message):
        load_deck(keep(files), split)


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (listing, "MAX_FILES", "more than 2 files"),
        (picture_files, "MAX_CLASSES", "3 classes"),
        (picture_files, "MAX_PICTURE_BYTES", "larger than"),
    ],
)
def test_limits(keep, monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(InputError, match=message):
        load_deck(keep(pictures("a/1.png b/1.png c/1.png")))


def test_a_zip_that_unpacks_too_large_is_refused_unopened(tmp_path):
    with zipfile.ZipFile(tmp_path / "deck.zip", "w") as archive:
        archive.writestr("a/1.png", PNG)
        archive.filelist[0].file_size = 2**40
    with pytest.raises(InputError, match="unpacks to more than 4 GiB"):
        load_deck(tmp_path / "deck.zip")


@given(st.integers(0, 10_000), st.integers(0, 255))
def test_a_damaged_zip_gives_a_deck_or_one_line(tmp_path_factory, place, byte):
    path = as_zip(pictures("é/1.png b/1.png"), tmp_path_factory.mktemp("zip"))
    contents = bytearray(path.read_bytes())
    contents[-1 - place % 160] = byte  # The directory is at the end.
    path.write_bytes(contents)
    try:
        assert 1 <= len(load_deck(path)) <= 2
    except InputError as error:
        assert str(error).startswith("cannot read")


def test_built_in_names_give_way_to_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = next(iter(BUILT_IN))
    assert np.array_equal(load_deck(name).ink, BUILT_IN[name](0).ink)
    assert np.array_equal(load_deck(name, "test").ink, BUILT_IN[name](1).ink)
    with pytest.raises(InputError, match=f"did you mean {name}"):
        load_deck(name.upper())
    as_folder(pictures("mine/1.png"), tmp_path).rename(name)
    assert load_deck(name).classes == ("mine",)


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("Smiley face", "Smiley face"),
        ("été", "été"),
        ("/", "%2F"),
        ("..", "%2E%2E"),
        ("con", "%63on"),
        ("A", "%41"),
        ("a", "a"),
        ("x ", "x%20"),
        ("%41", "%2541"),
    ],
)
def test_folder_names(name, folder):
    assert folder_name(name, [name, "a", "A"]) == folder


@given(st.sets(st.text("aAßẞsSé\u0301eİi/\\.:% _2F七", min_size=1, max_size=3), max_size=8))
def test_folder_names_stay_apart_and_come_back(classes):
    names = [folder_name(name, classes) for name in classes]
    assert [class_name(unicodedata.normalize("NFD", name)) for name in names] == list(classes)
    assert len({name.casefold() for name in names}) == len(classes)
    assert not set("".join(names)) & set("/\\.:")
