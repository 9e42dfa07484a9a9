"""report.html, summary.md and diff's page."""
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from harness import diff, run, write
from suites import FINISHED, KILLED, entry, judge, manifest

MARKUP = "<img src=x onerror=document.write('planted')><script>document.title=1<b>&amp;\"|`"
GOLDEN = np.random.default_rng(1).uniform(1, 2, (128, 128)).astype(np.float32)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, tag):
        return [attributes for own, attributes in self.elements if own == tag]

    def assert_inert(self):
        assert not {tag for tag, _ in self.elements} & {"script", "img", "link", "iframe"}
        targets = {"#" + own["id"] for _, own in self.elements if "id" in own}
        assert {link["href"] for link in self.all("a")} <= targets


def saved(name="report.html"):
    return Path("results", name).read_text()


def faulty():
    output = GOLDEN.copy()
    output.flat[5::32] += np.random.default_rng(2).uniform(0.1, 1, 512)
    return output


def night_with_markup():
    write("out/killed.log", KILLED + MARKUP + "\n</pre>\x1b[31m\n")
    write("out/done.log", FINISHED)
    judge("verify", manifest(
        entry("good"), {**entry("words", "<script>1", "<b>1"), "name": "words " + MARKUP},
        entry("lanes", faulty(), GOLDEN, reader="raw", type="f32", tolerance={"rel": 1e-5},
              block=[256], known_failure=MARKUP),
        entry("killed", log="killed.log"),
        {"name": "finished", "check": "completion", "log": "done.log"}))


def test_a_failing_night():
    night_with_markup()
    page = Page(saved())
    page.assert_inert()
    assert "url(" not in saved() and "\x1b" not in saved()
    for words in ("words " + MARKUP, "in lane 5 of each warp", "known failure", "</pre>", "limit",
                  "simverify diff", "worst values", "belongs to block", "values not checked"):
        assert words in page.text
    assert page.text.index("killed") < page.text.index("lanes") < page.text.index("good")
    assert [svg["class"] for svg in page.all("svg")] == ["map", "bars"]


def test_markdown_keeps_text_in_code_spans():
    night_with_markup()
    text = saved("summary.md")
    assert text.startswith("## simverify: fail\n") and "lane 5 of each warp" in text
    assert "values not checked" in text and "known failure" in text
    assert "<" not in re.sub(r"(`+) .*? \1(?!`)", "", text)
    failures = text.split("###")[1].splitlines()
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in failures if "|" in line} == {5}


def test_the_grid_and_the_provenance():
    write("out/a/x", "1 2")
    text = manifest({"name": "a", "reader": "text", "output": "{name}", "golden": "g"},
                    configs=["x", "y"])
    assert run("bless", write("suite.yaml", text), "--outputs", "out", "--golden", "gold",
               "--only", "a/x", "--device", "Imaginary 9000").returncode == 0
    write("out/a/y", "1 7")
    judge("verify", text)
    assert "device: Imaginary 9000" in Page(saved()).text
    assert re.search(r"benchmarkxy\s+a✓ pass✗ fail", Page(saved()).text)


def test_every_failure_has_its_detail_in_little_space():
    output = np.where(np.random.default_rng(3).random(GOLDEN.shape) < 0.5, GOLDEN, 9 * GOLDEN.T)
    judge("verify", manifest(entry("noise", output, GOLDEN, reader="raw", type="f32")))
    assert len(saved()) < 25_000
    judge("verify", manifest(*(entry(f"n{i}", "1 7 3") for i in range(130))))
    page = saved()
    assert page.count("<section") == page.count("worst values") == 130 and len(page) < 400_000


def test_diff_writes_the_page_and_a_command_that_leaves_it_alone():
    files = write("golden", GOLDEN), write("output", faulty())
    report = diff("--html", "page.html", "--type=f32", "--html=page.html", *files)
    assert shlex.split(report["command"]) == ["simverify", "diff", "--type=f32", "golden", "output"]
    page = Page(Path("page.html").read_text())
    assert report["evidence"] in page.text and len(page.all("svg")) == 2
    assert run("diff", "--type", "f32", "--html", "page.html", "golden", "golden").returncode == 0
    assert "✓ pass" in Page(Path("page.html").read_text()).text


@pytest.mark.parametrize("arguments", [
    ["--html", "./golden", "golden", "output"], ["--html", "golden", "output"],
    ["--html", "same", "--json", "same", "golden", "output"],
    ["--html", "golden/page.html", "golden", "output"]])
def test_the_page_never_replaces_an_input(arguments):
    write("golden", "1"), write("output", "1")
    assert run("diff", "--reader", "text", *arguments).returncode == 2
    assert Path("golden").read_text() == "1"


def test_errors_just_within_and_just_past_a_limit_read_differently():
    judge("verify", manifest(*(entry(name, value, "0", tolerance={"abs": 1})
                               for name, value in (("within", "0.998"), ("past", "1.002")))))
    assert "99.8%" in saved() and "100.2%" in saved() and saved().count("near its limit") == 1


def test_a_page_says_that_it_is_against_another_run():
    run("verify", write("suite.yaml", manifest(entry("x"))), "--outputs=out", "--against=gold")
    assert re.search(r"against\s*.*gold", Page(saved()).text.split("All benchmarks")[0])
