"""Checks what GDB prints. Usage: check_printers.py GDB SCRIPT SUBJECT OPTIMISED OTHER_RELEASE"""

import re
import subprocess
import sys

EVERYTHING = """\
2000000000v3
  1v1
  Boss = {rival = 0v1, angry = true}
  Frozen
  Heat = {levels = [9, 9], note = "hot"}
  Position = {x = 1.5, y = -2}
  Split = {small = -7, large = 0.25}
  weft::Name = {value = "a name too long for the small-string buffer"}
  {anonymous}::Undescribed = {secret = 42}
  (Owes, 1v1) = {coins = 10}
  (weft::ChildOf, 0v1)
  (Owes, 0v1) = {coins = 20}
  (1v1, 0v1)
  (Eats, Position) = {x = 3, y = 4}"""

MEALS = [f"(Eats, {3 + i}v1)" for i in range(200)]
SHIP = "\n  ".join(["0v1", 'weft::Name = {value = "ship"}', *MEALS, "(Eats, ...)"])

CASES = {
    "output handles": "{812v3, *}",
    "output null": "null",
    "output reference": "0v1",
    "output ids": "{0v1, (1v1, *)}",
    "output c_entity": "2000000000v3",
    "output c_ids": "{1v1, (1v1, 0v1)}",
    "output number": "5",
    "output world": "weft::World with 1504 entities",
    "output moved": "weft::World (moved from)",
    "weft entity world e": EVERYTHING,
    "weft entity pointer c_entity": EVERYTHING,
    "weft entity world reference": SHIP,
    "weft entity world 1502v1": "1502v1\n  Position = {x = 0, y = 0}",
    "weft entity world team": "1v1",
    "weft entity world stale": "2v1 is dead (its index now holds 2v2)",
    "weft entity world 99999v1": "99999v1 is dead",
    "weft entity world null": "null",
    "weft entity world component": "4026532096v1 (the component Position)",
    "weft entity world": "Usage: weft entity WORLD ENTITY",
    "weft entity moved e": "weft: that world was moved from or destroyed.",
    "weft entity ship e": "weft: expected a world, but got a const weft::Entity.",
    "weft entity world world": "weft: expected an entity, but got a weft::World.",
    "weft entity world 1v4294967296": "weft: 1v4294967296 is no handle, as each part has 32 bits.",
    "weft entity world nobody": 'weft: No symbol "nobody" in current context.',
}

OPTIMISED_CASES = {"weft entity world 0v1": '0v1\n  Sign = {text = "hello"}\n  (weft::ChildOf, 1v1)'}


INSIDE_CASES = {
    "weft entity this 1v1": "1v1\nStopped inside Weft, so this may be half changed. `finish` steps out."
}

OTHER_RELEASE_CASES = {
    "weft entity world 0v1": "weft: cannot read the world: There is no member named X. "
    "Compile with -g, and with Clang also -fstandalone-debug. If you did, this script is from "
    "another release: source the share/weft/weft_gdb.py that was installed with the library."
}


def normal(text: str) -> list[str]:
    """Compilers spell anonymous namespaces differently, which also moves them when sorted."""
    text = re.sub(r"member named \w+", "member named X", text)
    lines = text.strip().replace("(anonymous namespace)", "{anonymous}").splitlines()
    return sorted(lines, key=lambda line: "{anonymous}" in line)


def check(
    gdb: str, script: str, program: str, cases: dict[str, str], stop: str = "stop_here"
) -> int:
    commands = [f"source {script}", "set may-call-functions off", f"break {stop}", "run", "up"]
    for command in cases:
        commands += [r"echo \n@@\n", command]
    commands.append(r"echo \n@@\n")
    output = subprocess.run(
        [gdb, "--batch", "--nx", "-iex=set debuginfod enabled off"]
        + [f"-ex={command}" for command in commands]
        + [program],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    ).stdout
    start, *answers = re.split(r"^@@$", output, flags=re.MULTILINE)
    if "Breakpoint 1, " not in start or len(answers) != len(cases) + 1:
        print(f"GDB did not stop the program and answer each command:\n{output}")
        return 1
    wrong = 0
    for (command, expected), answer in zip(cases.items(), answers):
        if normal(answer) != normal(expected):
            wrong += 1
            print(f"(gdb) {command}\n{answer.strip()}\nbut expected:\n{expected}\n")
    print(f"{len(cases) - wrong} of {len(cases)} commands printed what they should.")
    return 1 if wrong else 0


def main() -> int:
    gdb, script, subject, optimised, other_release = sys.argv[1:]
    return (
        check(gdb, script, subject, CASES)
        | check(gdb, script, subject, INSIDE_CASES, "weft::detail::destroy_world")
        | check(gdb, script, optimised, OPTIMISED_CASES)
        | check(gdb, script, other_release, OTHER_RELEASE_CASES)
    )


if __name__ == "__main__":
    sys.exit(main())
