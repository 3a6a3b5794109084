import re
import shutil
import subprocess
import sys

import pytest

playwright = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on PATH")


def test_the_table_is_played_in_a_browser_on_loopback(tmp_path):
    script = tmp_path / "start.play"
    script.write_text("/combat start\n/npc add name:Orc\n", encoding="utf-8")
    command = [sys.executable, "-m", "bot", "play", str(script), "--web", "--json"]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as table:
        try:
            [url] = re.findall(r"http://127\.0\.0\.1:\S+", table.stderr.readline().decode())
            with playwright.sync_playwright() as driver:
                page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.goto(url)
                for button, then in (("Join", "GM joins party"), ("Resolve", "Round 2")):
                    page.get_by_role("button", name=button, exact=True).last.click()
                    playwright.expect(page.get_by_text(then).last).to_be_attached(timeout=30_000)
        finally:
            table.terminate()
