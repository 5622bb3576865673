"""Runs the game as a person would: alone, and as a server with clients on loopback."""

import json
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

OUTPOST = sys.argv.pop(1)
BAD_LINK = ["--loss", "20", "--delay", "30"]


class Processes(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *flags: str) -> subprocess.Popen[str]:
        process = subprocess.Popen(
            [OUTPOST, "--headless", *flags],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def finish(self, process: subprocess.Popen[str], status: int = 0) -> str:
        output = process.communicate(timeout=120)[0]
        self.assertEqual(process.returncode, status, output)
        return output

    def script(self, name: str, *inputs: dict[str, object]) -> list[str]:
        (self.folder / name).write_text(json.dumps({"resources": {"Script": {"inputs": inputs}}}))
        return ["--script", name]

    def lines(self, name: str) -> list[str]:
        return sorted((self.folder / name).read_text().splitlines())

    def test_a_run_that_is_split_by_a_save_ends_with_the_same_checksum(self) -> None:
        script = self.script(
            "whole.json",
            {"frame": 0, "act": "start"},
            {"frame": 5, "act": "select_army"},
            {"frame": 5, "act": "march", "x": 2000, "y": 300},
            {"frame": 100, "act": "save"},
        )
        whole = self.finish(self.start("--frames", "300", *script))
        script = self.script("rest.json", {"frame": 0, "act": "load"})
        self.assertEqual(self.finish(self.start("--frames", "200", *script)), whole)
        self.assertNotEqual(self.finish(self.start("--frames", "199", *script)), whole)

    def test_mistakes_are_named(self) -> None:
        script = self.script("bad.json", {"act": "strat"})
        self.assertIn("'start'", self.finish(self.start(*script), 1))
        self.assertIn("units.json", self.finish(self.start("--data", "absent"), 1))
        self.assertIn("'-1' is not a whole number", self.finish(self.start("--loss", "-1"), 2))

    def test_each_client_ends_with_exactly_its_part_of_the_world(self) -> None:
        server = self.start("--serve", "0", "--report", "server.txt", *BAD_LINK)
        assert server.stdout
        port = server.stdout.readline().split()[-1]
        script = self.script(
            "client.json",
            # The kinds may arrive after the seat does.
            *({"frame": frame, "act": "train_archer"} for frame in range(10, 100, 10)),
            {"frame": 30, "act": "select_army"},
            {"frame": 30, "act": "march", "x": 1500, "y": 900},
        )
        clients = []
        for player in ("blue", "red"):
            clients.append(self.start("--join", port, "--report", player, *script, *BAD_LINK))
            self.assertEqual(server.stdout.readline(), f"{player} has joined\n")
            time.sleep(4)  # The battle goes on, so the second joins late.
        server.send_signal(signal.SIGTERM)
        for process in (server, *clients):
            self.finish(process)

        blue, red = self.lines("blue"), self.lines("red")
        self.assertEqual(blue + red, self.lines("server.txt"))
        self.assertGreater(sum(" archer of blue " in line for line in blue), 1)
        self.assertTrue(any(" keep of green " in line for line in blue))
        self.assertTrue(any(" keep of red " in line for line in red))
        self.assertFalse(any(" keep of red " in line for line in blue))
        self.assertFalse(any(" of green " in line for line in red))


unittest.main()
