"""report.html in headless Chromium, which is driven through a pipe."""
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from nights import CONFIGS, write_night
from harness import run
from suites import entry, judge, manifest, wait_until

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MARKUP = "<img src=x onerror=document.write('planted')><script>document.title=1<b>&amp;\"|`"
LONG_NAME = "hotspot-rodinia-3.1/512_2_2___data_temp_512___data_power_512_output_out" * 2

pytestmark = [pytest.mark.builds, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]


class Browser:
    def __init__(self, profile):
        self.process = subprocess.Popen(
            ["sh", "-c", '"$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", CHROMIUM, "--headless",
             "--disable-gpu", "--no-first-run", "--disable-background-networking",
             "--disable-component-update", "--remote-debugging-pipe", f"--user-data-dir={profile}",
             *["--no-sandbox"] * (os.geteuid() == 0)],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.tab = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.tab = self.call("Target.attachToTarget", flatten=True, **target)

    def call(self, method, **params):
        self.process.stdin.write(
            json.dumps({"id": 1, "method": method, "params": params, **self.tab}).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            message = b""
            while (byte := self.process.stdout.read(1)) not in (b"\0", b""):
                message += byte
            if "id" in (answer := json.loads(message)):
                return answer["result"]

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression,
                         returnByValue=True)["result"].get("value")

    def open(self, width=1200):
        address = Path("results/report.html").resolve().as_uri()
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=800,
                  deviceScaleFactor=1, mobile=False)
        self.call("Page.navigate", url=address)
        wait_until(lambda: self.value("document.readyState + document.URL") == "complete" + address)

    def press(self, key, code):
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    opened = Browser(tmp_path_factory.mktemp("profile"))
    yield opened
    opened.process.communicate(timeout=60)


def test_markup_is_shown_as_text(browser):
    judge("verify", manifest({**entry("x", "<script>1", "<b>1"), "name": MARKUP}))
    browser.open()
    assert browser.value("document.querySelectorAll('img, script').length") == 0
    assert MARKUP in browser.value("document.querySelector('section').textContent")


@pytest.mark.parametrize("width", [360, 1200])
def test_long_names_leave_the_verdicts_in_view(browser, width):
    judge("verify", manifest({"name": LONG_NAME, "reader": "text", "output": "{name}"},
                             configs=[name + "-SASS-LINEAR-RR" for name in CONFIGS]))
    browser.open(width)
    assert browser.value("""Math.max(document.documentElement.scrollWidth, ...[
        ...document.querySelectorAll('.error')].map(e => e.getBoundingClientRect().right))
        """) <= width


def test_the_keyboard_goes_from_a_cell_to_its_command_and_back(browser):
    write_night(0, [], 30, planted=lambda rows: {(rows[20], "A100"): "deadlock"})
    run("verify", "suite.yaml")
    browser.open()
    cell = browser.value("cell = document.querySelector('.grid .fail').parentNode; cell.focus();"
                         "cell.id")
    assert "deadlock" in browser.value("cell.parentNode.textContent")
    browser.press("Enter", 13), browser.press("Tab", 9)
    assert browser.value("document.activeElement.value").startswith("simverify verify")
    browser.press("Tab", 9), browser.press("Tab", 9), browser.press("Enter", 13)
    assert browser.value("document.activeElement.id") == cell
    assert 0 <= browser.value("cell.getBoundingClientRect().top") < 800
