"""Opens pages in headless Chromium, and finds their faults."""

import json

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

# The sandbox does not start as root or in most containers, and a container's /dev/shm is small.
# No host name resolves, so Chromium's own background requests stay on the machine.
FLAGS = ["--headless", "--no-sandbox", "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND"]

LAYOUT_FAULTS = """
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
"""


class Browser(webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.arguments.extend(FLAGS)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        # Given a path, Selenium downloads no driver.
        super().__init__(options=options, service=Service("/usr/bin/chromedriver"))

    def open(self, path, scheme="light", width=1240):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        colours = {"name": "prefers-color-scheme", "value": scheme}
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [colours]})
        self.get(path.as_uri())

    def find(self, selector):
        return self.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)"
        return self.execute_script(script, selector)

    def point_at(self, selector):
        webdriver.ActionChains(self).move_to_element(self.find(selector)).perform()

    def faults(self):
        """Whatever is wrong with the open page: its layout, its console, and any request that it made."""
        layout = self.execute_script(LAYOUT_FAULTS)
        events = [json.loads(entry["message"])["message"] for entry in self.get_log("performance")]
        requests = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
        urls = {one["request"]["url"] for one in requests if one["documentURL"] == self.current_url}
        others = [url for url in urls if url != self.current_url and not url.startswith("data:")]
        return layout + others + self.get_log("browser")
