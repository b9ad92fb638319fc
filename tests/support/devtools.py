"""An agent that reaches the page through chrome-devtools-mcp, a client that we did not write."""

import json
import os
import secrets
import subprocess
from contextlib import contextmanager
from pathlib import Path

from countersign_cli.fetching import node_program

from .chromium import launch_options
from .clients import node_modules

SECONDS_OF_PATIENCE = 180
_QUIET = {"CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS": "1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"}


class DebuggableBrowser:
    """Stands in for a browser in `Profile`, and lets another client share it through a loopback port."""

    def __init__(self, browser_type, folder):
        self.browser_type, self.folder = browser_type, Path(folder)

    def new_context(self, **options):
        launch = launch_options()
        launch["args"].append("--remote-debugging-port=0")
        return self.browser_type.launch_persistent_context(self.folder, **launch, **options)

    @property
    def endpoint(self):
        port, path = (self.folder / "DevToolsActivePort").read_text().split()
        return f"ws://127.0.0.1:{port}{path}"


class OutsideAgent:
    """Works in the tab that `open` returned, where the test plays the person."""

    def __init__(self, profile, folder):
        self.profile, self._folder, self._session = profile, Path(folder), secrets.token_hex(8)

    def command(self, *arguments):
        """Runs the package's own command line, and returns what it printed."""
        program = [node_program("node"), node_modules() / ".bin/chrome-devtools"]
        done = subprocess.run(
            [*program, *map(str, arguments), f"--sessionId={self._session}"],
            env=os.environ | _QUIET,
            capture_output=True,
            text=True,
            timeout=SECONDS_OF_PATIENCE,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def ask(self, *arguments):
        return json.loads(self.command(*arguments, "--output-format=json"))

    @contextmanager
    def connected(self, endpoint):
        self.command(
            "start", f"--wsEndpoint={endpoint}", f"--workspace={self._folder}",
            "--categoryExperimentalWebmcp=true", "--no-usage-statistics", "--no-performance-crux",
        )  # fmt: skip
        try:
            self.ask("list_pages")  # it connects at the first command
            yield self
        finally:
            self.command("stop")

    def open(self, address):
        known = {page["id"] for page in self.ask("list_pages")["pages"]}
        tab = self.profile.open(address)
        (self.page_id,) = {page["id"] for page in self.ask("list_pages")["pages"]} - known
        return tab

    def tools(self):
        """Each tool's description and schema, by name."""
        return {tool["name"]: tool for tool in self.ask("list_webmcp_tools", self.page_id).get("webmcpTools", [])}

    def call(self, tool, /, **arguments):
        answer = self.ask("execute_webmcp_tool", self.page_id, tool, f"--input={json.dumps(arguments)}")
        assert "message" in answer, answer
        outcome = json.loads(answer["message"])
        assert outcome["status"] == "Completed", outcome
        output = outcome["output"]  # Chromium hands on some results, such as those with an é, still as text
        return json.loads(output) if isinstance(output, str) else output

    def data(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert result["ok"], result
        return result["data"]

    def lighthouse(self, device="desktop"):
        """Reloads the page, and returns Lighthouse's whole report."""
        self.ask("lighthouse_audit", self.page_id, f"--device={device}", f"--outputDirPath={self._folder}")
        return json.loads((self._folder / "report.json").read_text(encoding="utf-8"))
