"""Drives headless Chromium over its debugging pipe, and finds the faults of a page's layout."""

import json
import os
import select
import subprocess

# Chromium reads descriptor 3 and writes to 4. Its sandbox does not start as root or in most containers.
# No host name resolves, so its own background requests stay on the machine.
LAUNCH = """exec chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
    --no-first-run --host-resolver-rules='MAP * ~NOTFOUND' --remote-debugging-pipe \
    --user-data-dir="$1" 3<&0 4>&1 <&- >&2"""

LAYOUT_FAULTS = """(() => {
  const faults = [];
  for (const chart of document.querySelectorAll("svg[role=img]")) {
    const frame = chart.getBoundingClientRect();
    const texts = [...chart.querySelectorAll("text")];
    const labels = texts.map((text) => [text.textContent, text.getBoundingClientRect()]);
    const fault = (what) => faults.push(`${chart.getAttribute("aria-label")}: ${what}`);
    if (/="[^"]*\\b(nan|inf)/.test(chart.innerHTML)) fault("a coordinate is no number");
    labels.forEach(([text, a], index) => {
      if (a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom)
        fault(`'${text}' is cut off`);
      for (const [other, b] of labels.slice(0, index)) {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 0.5 && down > 0.5) fault(`'${text}' overlaps '${other}'`);
      }
    });
  }
  const root = document.documentElement;
  if (document.body && root.scrollWidth > root.clientWidth) faults.push("the page is wider than the window");
  return faults;
})()"""


class Browser:
    def __init__(self, folder):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(["sh", "-c", LAUNCH, "sh", folder], bufsize=0, **pipes)
        self.unread = b""
        self.events = []
        self.calls = 0
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        self.process.stdin.close()
        self.process.wait(60)

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], 120)[0], "Chromium does not answer"
            block = os.read(self.process.stdout.fileno(), 1 << 20)
            assert block, "Chromium has exited; is it installed?"
            self.unread += block
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **parameters):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": parameters} | self.session
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.calls:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path, scheme="light", width=1240):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.events.clear()
        self.url = path.as_uri()
        self.call("Page.navigate", url=self.url)
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, script):
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True, userGesture=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => e.textContent)"
        )

    def point_at(self, selector):
        place = self.evaluate(f"""(() => {{
          const element = document.querySelector({json.dumps(selector)});
          element.scrollIntoView({{block: "center"}});
          const box = element.getBoundingClientRect();
          return {{x: box.left + box.width / 2, y: box.top + box.height / 2}};
        }})()""")
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        return place

    def click(self, selector):
        place = self.point_at(selector)
        for step in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=step, button="left", clickCount=1, **place)

    def type_into(self, selector, text):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).select()")
        self.call("Input.insertText", text=text)

    def faults(self):
        """Whatever is wrong with the open page: its layout, its console, and any request that it made."""
        layout = self.evaluate(LAYOUT_FAULTS)
        urls = [event["request"]["url"] for event in self.seen("Network.requestWillBeSent")]
        console = ("Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown")
        return (
            layout
            + [url for url in urls if url != self.url and not url.startswith("data:")]
            + [event for method in console for event in self.seen(method)]
        )
