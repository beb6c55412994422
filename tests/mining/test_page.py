"""The status page in Chromium."""

import html
import http.server
import json
import re
import subprocess

import pytest
from harness import TIMEOUT, need_program
from pools import serve_http
from test_monitor import get, monitored, status_of  # noqa: F401 - monitored is a fixture.

DAY = 24 * 3600
# Chromium's window cannot be as narrow as a phone, so the page is measured in a frame.
FRAME = """<iframe src="page" style="width: %dpx; height: 740px; border: 0"></iframe><pre></pre>
<script>setTimeout(() => {
  const page = frames[0].document;
  const all = selector => [...page.querySelectorAll(selector)];
  document.querySelector("pre").textContent = JSON.stringify({
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    table_height: page.querySelector("table").offsetHeight,
    rows: all("tbody tr").map(row => row.innerText),
    labels: all("svg text").map(label => label.textContent),
    points: page.querySelector("polyline").points.length,
    span: page.querySelector("#span").textContent});
}, 1500)</script>"""


def rendered(url, folder):
    need_program("chromium")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={folder}"]
    flags += ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    flags += ["--virtual-time-budget=2500", "--dump-dom", url]
    command = ["chromium", *flags]
    return subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT).stdout


def serve_files(cleanup, files):
    class Files(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(files.get(self.path, "").encode())

    return serve_http(cleanup, Files) + "/"


def large_rig(port):
    """Returns the files of a miner's page, with its status grown to eight cards and two days."""
    status = status_of(port)
    card = status["devices"][0] | {"name": "NVIDIA GeForce RTX 3060 Ti", "rate": 61.25e6}
    card |= {"celsius": 64, "watts": 131, "fan_percent": 70, "hashes_per_joule": 467e3}
    card |= {"core_mhz": 1350, "memory_mhz": 7900, "restarts": 2, "state": "mining"}
    card["shares"] |= {"accepted": 12345}
    cards = [card | {"id": f"cuda:{n}", "pci_address": f"0000:0{n}:00.0"} for n in range(8)]
    rates = [[DAY + 60 * minute, 490e6 - 61e6 * (minute % 400 < 9)] for minute in range(1440)]
    return {
        "/page": get(port, "/")[1],
        "/status.json": json.dumps(status | {"devices": cards, "seconds": 2 * DAY}),
        "/history.json": json.dumps({"rates": rates, "events": []}),
    }


def test_it_shows_the_figures_and_a_pools_text_as_text(monitored, tmp_path):  # noqa: F811
    page = rendered(f"http://127.0.0.1:{monitored[2]}/", tmp_path)
    figures = dict(re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", page))
    assert figures["worker"] == "rig"
    assert figures["difficulty"] == "0.00006104"
    assert figures["restarts"] == "0"
    assert figures["latency"].endswith(" ms") and figures["last share"].endswith(" ago")
    assert float(figures["best share"]) >= 2**-14
    assert "</time>rejected: " in page and "&lt;img src=x" in page and "<img" not in page
    assert "<title>sluice</title>" in page


@pytest.mark.parametrize("width", [360, 1010])
def test_it_opens_on_a_day_of_eight_cards(monitored, cleanup, tmp_path, width):  # noqa: F811
    url = serve_files(cleanup, large_rig(monitored[2]) | {"/": FRAME % width})
    seen = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", rendered(url, tmp_path))[1]))
    assert seen["overflow"] == 0
    assert seen["table_height"] <= 740
    assert len(seen["rows"]) == 8
    for text in ("cuda:7", "61.25 MH/s", "64 °C", "70%", "131 W", "467 kH/J", "1350/7900", "07:00"):
        assert text in seen["rows"][7]
    assert (seen["points"], seen["span"]) == (1440, "over the last 24 hours")
    assert {"0 H/s", "400 MH/s"} <= set(seen["labels"])
    times = [label for label in seen["labels"] if re.fullmatch(r"\d\d:\d\d", label)]
    assert len(times) >= 4
