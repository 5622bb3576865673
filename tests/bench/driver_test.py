"""What scripts/bench makes of its measurements."""

import contextlib
import io
import json
import unittest

import chart
import report
import scaling
from catalog import Row, disagreement, program_of
from main import plan_run
from programs import Manifest
from runner import Runner, contenders
from summary import summarise


def checked(workload: str, *checks: int | None) -> list[Row]:
    return [Row(workload, "weft", 1, "ns", check) for check in checks]


def timed(**times: list[float]) -> list[Row]:
    return [Row("move_10k", name, time, "ns") for name, own in times.items() for time in own]


class Checks(unittest.TestCase):
    def test_equal_checks_pass(self) -> None:
        self.assertIsNone(disagreement(checked("create", 7, 7)))
        self.assertIsNone(disagreement(checked("frame", 13676959)))
        self.assertIsNone(disagreement(checked("bytes_four", None, None)))

    def test_different_missing_or_wrong_checks_fail(self) -> None:
        for checks in (7, 8), (7, None), (None, None):
            self.assertIsNotNone(disagreement(checked("create", *checks)))
        self.assertIsNotNone(disagreement(checked("frame", 7, 7)))

    def test_a_yardstick_need_only_agree_with_itself(self) -> None:
        def with_plain(workload: str, *checks: int) -> list[Row]:
            return checked(workload, 7) + [Row(workload, "weft_plain", 1, "ns", c) for c in checks]

        self.assertIsNone(disagreement(with_plain("compact_idle", 8, 8)))
        self.assertIsNotNone(disagreement(with_plain("compact_idle", 8, 9)))
        self.assertIsNotNone(disagreement(with_plain("spawn_observed", 8, 8)))


class Running(unittest.TestCase):
    def test_debug_and_c_rows_come_from_programs_of_their_own(self) -> None:
        self.assertEqual(program_of("debug_get", "entt_bare"), "entt_bare_debug")
        self.assertEqual(program_of("c_get", "weft"), "weft_c")
        self.assertEqual(program_of("c_get", "flecs_tuned"), "flecs")
        self.assertEqual(program_of("compile", "weft"), "weft")

    def test_a_row_that_was_not_built_is_announced(self) -> None:
        with contextlib.redirect_stderr(io.StringIO()) as said:
            plan = plan_run(["create", "feed_idle"], ["weft", "flecs"], {("create", "weft")})
        self.assertEqual(plan, {"create": ["weft"]})
        self.assertIn("feed_idle", said.getvalue())
        self.assertNotIn("create", said.getvalue())

    def test_only_a_peer_that_is_always_far_behind_is_dropped(self) -> None:
        samples = timed(weft=[99, 99], entt_view=[1, 2], entt_group=[4, 9], flecs=[5, 5])
        subjects = ["weft", "entt_view", "entt_group", "flecs"]
        self.assertEqual(contenders(samples, subjects), subjects[:3])


class Report(unittest.TestCase):
    def test_ratios_are_of_medians_and_against_the_best_peer(self) -> None:
        samples = timed(weft=[90, 1, 2], arrays=[1], entt_view=[8], flecs=[4])
        self.assertEqual(report.cells(summarise(samples))[-2:], ["2.00", "0.50"])

    def test_a_slow_spell_that_falls_on_both_subjects_adds_no_spread(self) -> None:
        samples = timed(weft=[1, 3, 2], arrays=[1, 3, 2], flecs=[4, 4, 4])
        self.assertEqual(report.cells(summarise(samples))[-2:], ["1.00 ±0.00", "0.50 ±0.25"])

    def test_json_and_chart_carry_the_spread(self) -> None:
        rows = summarise(timed(weft=[1, 3, 2], flecs=[4, 4, 4]))
        peer = json.loads(report.to_json(rows))[1]
        self.assertEqual((peer["value"], peer["ratio"], peer["spread"]), (4, 0.5, 0.25))
        self.assertEqual(chart.ratios(rows), [(0.5, 0.25, "move_10k")])
        self.assertIn(f'H{chart.position(0.75):.0f}" stroke="black"', chart.to_svg(rows))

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
