"""The workloads and subjects, in the order in which they are reported."""

from dataclasses import dataclass

WORKLOADS = """
    move_10k move_100k move_1m move_range_for move_kinds move_mixed move_compacted move_aged
    move_combinations query_rare
    create spawn_bulk destroy destroy_shuffled get_random add_remove tag_untag batch_tag
    packed_5 simple_iter frag_iter entity_cycle
    hierarchy_build hierarchy_destroy retarget transforms changed_sparse frame leak
    schedule_overhead parallel capture restore history
    bytes_empty bytes_four bytes_child bytes_unique_tag bytes_sparse compile
    ported_create ported_remove_add ported_get ported_iterate ported_update
    move_piecewise move_churning debug_each debug_get debug_add_remove
    c_spawn_bulk c_get c_add_remove
    spawn_observed spawn_bulk_observed destroy_observed destroy_many_types
    instantiate_after_big instantiate compact_idle history_link parents_first_relink
    bytes_tiny_world tiny_worlds
    join transitive
    lookup index_find spatial sorted
    feed_idle feed_sparse feed_bytes
""".split()

# The library, as it is built, that each subject uses.
LIBRARY_OF = {
    "weft": "weft",
    "arrays": "arrays",
    "memcpy": "arrays",
    "weft_serial": "weft",
    "weft_plain": "weft",
    "entt_view": "entt",
    "entt_group": "entt",
    "entt_bare": "entt_bare",
    "flecs": "flecs",
    "flecs_tuned": "flecs",
}
SUBJECTS = list(LIBRARY_OF)

# No workload has more than one of these, so they share a column.
BASELINES = ["arrays", "memcpy", "weft_serial", "weft_plain"]
PEERS = ["entt_view", "entt_group", "entt_bare", "flecs", "flecs_tuned"]

COMPILED_SUBJECTS = ["weft", "entt_view", "flecs"]

# Checks that are known beforehand, so that a subject run alone is checked too.
KNOWN_CHECKS = {"frame": 13676959}
# Here `weft_plain` is a yardstick that does other work, so it need only agree with itself.
YARDSTICKS = {"compact_idle", "history_link", "parents_first_relink", "feed_idle", "feed_sparse"}


class BenchError(Exception):
    """A failure that is reported without a traceback."""


@dataclass(frozen=True)
class Row:
    workload: str
    subject: str
    value: float
    unit: str
    check: int | None = None
    # Weft's value divided by this one, and how far that strays between repetitions.
    ratio: float | None = None
    spread: float | None = None


def program_of(workload: str, subject: str) -> str:
    """Name the program that holds a row, if any does."""
    library = LIBRARY_OF[subject]
    if workload.startswith("debug_") and library != "arrays":
        return f"{library}_debug"
    if workload.startswith("c_") and library == "weft":
        return "weft_c"
    return library


def counts_bytes(workload: str) -> bool:
    return workload in ("leak", "feed_bytes") or workload.startswith("bytes_")


def disagreement(rows: list[Row]) -> str | None:
    """Say what is wrong with the checks of one workload's rows, if anything."""
    workload = rows[0].workload
    if counts_bytes(workload) or workload == "compile":
        return None
    plain = [row for row in rows if row.subject == "weft_plain"]
    if workload in YARDSTICKS and 0 < len(plain) < len(rows):
        return disagreement(plain) or disagreement([row for row in rows if row not in plain])
    expected = KNOWN_CHECKS.get(workload, rows[0].check)
    if expected is not None and all(row.check == expected for row in rows):
        return None
    found = ", ".join(dict.fromkeys(f"{row.subject} {row.check}" for row in rows))
    wanted = f"must be {expected}" if workload in KNOWN_CHECKS else "must be equal"
    return f"{workload}: the checks {wanted}, but are: {found}"
