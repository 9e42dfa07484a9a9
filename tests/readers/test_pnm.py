import itertools

import numpy as np
import pytest
from formats import npy, pnm
from harness import diff_contents, field

GREY = np.arange(8, 20).reshape(3, 4)  # These samples include the codes of spaces and line ends.


@pytest.mark.parametrize("plain, white, is_colour",
                         itertools.product([False, True], [255, 65535], [False, True]))
def test_positions_are_pixels(plain, white, is_colour):
    image = (np.stack([GREY, GREY + 1, GREY + 2], -1) if is_colour else GREY) * (white // 255 + 1)
    golden = pnm(image, white, not plain, "# 1 2 3\n")
    assert diff_contents(golden, npy(image))["compared"] == image.size
    assert diff_contents(golden, pnm(image, white, plain, "#4\r\n"))["verdict"] == "pass"
    image[(2, 1, 1) if is_colour else (2, 1)] += 1
    report = diff_contents(golden, pnm(image, white, plain))
    position = field(report, "pixels")["worst"]["position"]
    assert position.startswith("row 2, column 1, green" if is_colour else "row 2, column 1")
    assert diff_contents(golden, pnm(image, white, plain), "--abs", "1")["verdict"] == "pass"


@pytest.mark.parametrize("content", [
    b"P5 2#a\n1\t255#b\n\n#", b"P2\r\n2 1\r\n255\r\n10 # c\r\n035\r\n\r\n", b"P2 2 1 255 10 35",
    b"P5\n#" + b"x" * 20000 + b"\n2 1 255\n\n#"], ids=range(4))
def test_comments_and_spacing_are_no_data(content):
    assert diff_contents(pnm(np.array([[10, 35]])), content)["verdict"] == "pass"


@pytest.mark.parametrize("content, words", [
    (pnm(GREY, 254), "white"), (pnm(GREY.T), "shape"), (pnm(GREY) + b"\n", "too long"),
    (pnm(GREY) * 2, "image2"), (pnm(GREY)[:-1], "too short"),
    (pnm(GREY, plain=True) + b"1", "too long"), (pnm(GREY, plain=True)[:-3], "too short"),
    (pnm(-GREY, plain=True), "sample"), (pnm(GREY + 0.5, plain=True), "sample"),
    (b"P2 2000000000 2000000000 255 1", "too short"), (b"P5 1 1 65536 ab", "65535")],
    ids=lambda value: value if isinstance(value, str) else "")
def test_a_wrong_image(content, words):
    report = diff_contents(pnm(GREY), content, "--abs", "1")
    assert report["verdict"] == "fail" and words in report["reason"]


def test_a_reader_of_text_that_is_named_reads_a_plain_image():
    report = diff_contents(pnm(GREY, plain=True), pnm(GREY + 1, plain=True),
                           "--reader", "rodinia/srad_v1")
    assert (report["verdict"], report["reader"]) == ("pass", "rodinia/srad_v1")
