"""Starts whole programs with mpirun: the epidemic, and one that loses a rank."""

import argparse
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--tests", required=True)
parser.add_argument("--epidemic")
parser.add_argument("--alone")
parser.add_argument("launcher", nargs="+", help="the command before the number of ranks")
GIVEN = parser.parse_args()
AGENTS = ["--agents", "3000"]
WHOLE_RUN = [*AGENTS, "--steps", "40"]


class Processes(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def launch(self, ranks: int, *command: str, succeeds: bool = True) -> str:
        """Without mpirun for 0 ranks."""
        launcher = [*GIVEN.launcher, str(ranks)] if ranks else []
        done = subprocess.run([*launcher, *command], cwd=self.folder, capture_output=True, text=True, timeout=240)
        self.assertEqual(done.returncode == 0, succeeds, done.stdout + done.stderr)
        return done.stdout if succeeds else done.stderr


class Killing(Processes):
    def test_a_checkpoint_survives_a_rank_killed_while_the_next_is_written(self) -> None:
        tests = [GIVEN.tests, "--gtest_also_run_disabled_tests", "--gtest_color=no"]
        self.launch(3, *tests, "--gtest_filter=*ARankDiesWhileItWrites", succeeds=False)
        checkpoint = self.folder / "checkpoint"
        self.assertIn(50_000, [file.stat().st_size for file in checkpoint.glob("weft-parts-2/.*")])
        output = self.launch(2, *tests, "--gtest_filter=*TheLastCheckpointIsWhole")
        self.assertIn("[  PASSED  ] 1 test", output)
        self.assertEqual(sorted(path.name for path in checkpoint.iterdir()), ["checkpoint.weft", "weft-parts-3"])


@unittest.skipUnless(GIVEN.epidemic, "the examples are not built")
class Epidemic(Processes):
    def setUp(self) -> None:
        super().setUp()
        self.expected = self.outcome(0, GIVEN.alone, *WHOLE_RUN)

    def outcome(self, ranks: int, *command: str) -> tuple[str, str]:
        """The last line, and the picture."""
        result = self.launch(ranks, *command).splitlines()[-1]
        self.assertRegex(result, r"^result: \d+$")
        picture = self.folder / "epidemic.svg"
        drawing = picture.read_text()
        picture.unlink()
        return result, drawing

    def test_the_result_is_the_same_on_any_number_of_ranks(self) -> None:
        for ranks in (1, 2, 3, 4, 8):
            for flags in ((), ("--rebalance", "7")):
                with self.subTest(ranks=ranks, flags=flags):
                    self.assertEqual(self.outcome(ranks, GIVEN.epidemic, *WHOLE_RUN, *flags), self.expected)

    def test_the_result_is_the_same_across_restarts(self) -> None:
        self.launch(3, GIVEN.epidemic, *AGENTS, "--steps", "15", "--save", "run")
        self.launch(0, GIVEN.epidemic, *AGENTS, "--steps", "27", "--load", "run", "--save", "run")
        self.assertEqual(self.outcome(4, GIVEN.epidemic, *WHOLE_RUN, "--load", "run"), self.expected)
        self.assertIn("Give --agents 3000", self.launch(0, GIVEN.epidemic, "--load", "run", succeeds=False))

    def test_the_disease_spreads_and_another_seed_gives_another_result(self) -> None:
        curves = ElementTree.fromstring(self.expected[1]).findall("{*}polyline")
        heights = [[float(point.split(",")[1]) for point in curve.attrib["points"].split()] for curve in curves]
        self.assertEqual([len(curve) for curve in heights], [41] * 4)
        self.assertGreater(heights[0][-1], heights[0][0] + 10)
        self.assertNotEqual(self.outcome(0, GIVEN.alone, *WHOLE_RUN, "--seed", "2")[0], self.expected[0])


unittest.main(argv=["processes"])
