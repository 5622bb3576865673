"""What scripts/bench makes of its measurements."""

import json
import unittest

import report
import scaling
from catalog import Row, disagreement
from main import medians
from programs import Manifest
from runner import Runner


def checked(workload: str, *checks: int | None) -> list[Row]:
    return [Row(workload, "weft", 1, "ns", check) for check in checks]


class Checks(unittest.TestCase):
    def test_equal_checks_pass(self) -> None:
        self.assertIsNone(disagreement(checked("create", 7, 7)))
        self.assertIsNone(disagreement(checked("frame", 13676959)))
        self.assertIsNone(disagreement(checked("bytes_four", None, None)))

    def test_different_missing_or_wrong_checks_fail(self) -> None:
        for checks in (7, 8), (7, None), (None, None):
            self.assertIsNotNone(disagreement(checked("create", *checks)))
        self.assertIsNotNone(disagreement(checked("frame", 7, 7)))


class Report(unittest.TestCase):
    def test_ratios_are_of_medians_and_against_the_best_peer(self) -> None:
        times = {"weft": [90, 1, 2], "arrays": [1], "entt_view": [8], "flecs": [4]}
        samples = [Row("move_10k", name, t, "ns") for name, own in times.items() for t in own]
        self.assertEqual(report.cells(medians(samples))[-2:], ["2.00", "0.50"])

    def test_json_leaves_out_an_absent_check(self) -> None:
        rows = json.loads(report.to_json([Row("leak", "weft", 0, "bytes")]))
        self.assertEqual(rows, [dict(workload="leak", subject="weft", value=0, unit="bytes")])


class SizeEcho(Runner):
    """Reports the size that it was asked to measure."""

    def sample(self, workload: str, subjects: list[str]) -> list[Row]:
        return [Row(workload, subjects[0], self.entities + self.types, "ns")]


class Scaling(unittest.TestCase):
    def test_each_figure_stands_under_its_own_size(self) -> None:
        runner = SizeEcho(Manifest("", "", {}), None, 0)
        heading, row = scaling.table(runner, {"create": ["weft"]}, markdown=True)
        cells = list(zip(heading.splitlines()[0].split("|"), row.split("|")))[3:-1]
        self.assertEqual(len(cells), len(scaling.SIZES))
        for size, figure in cells:
            entities, types = size.replace(",", "").split("/")
            self.assertEqual(int(figure.replace(",", "")), int(entities) + int(types))


if __name__ == "__main__":
    unittest.main()
