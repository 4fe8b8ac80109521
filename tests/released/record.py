#!/usr/bin/env python3
"""Fills in runs.txt and commands.txt from a released binary: record.py PATH/TO/puzzlespace"""

import csv
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
BINARY = Path(sys.argv[1]).resolve()
ALGORITHMS = """bfs dfs astar dijkstra iddfs idastar greedy weighted-astar bidirectional
    fast-bfs fast-astar fast-idastar direct""".split()
COUNTERS = ["expanded", "generated", "distinct", "peak_frontier"]
WORDING = ["reason", "text", "description", "heuristic_counterexample"]


def run(line):
    line, _, source = line.partition(" < ")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(HERE / "puzzles", Path(folder, "puzzles"))
        ran = subprocess.run(
            [BINARY, *shlex.split(line)],
            input=(HERE / source).read_text() if source else "",
            cwd=folder,
            env={**os.environ, "PUZZLESPACE_CACHE_DIR": f"{folder}/.cache"},
            capture_output=True,
            text=True,
        )
    return ran.returncode, ran.stdout


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


def digest(solved):
    """32-bit FNV-1a of the start, and of each step's move, state and cost."""
    steps = (f"|{step['move']}|{step['state']}|{step['cost']}" for step in solved["steps"])
    value = 0x811C9DC5
    for byte in (solved["start"] + "".join(steps)).encode():
        value = (value ^ byte) * 0x01000193 % 2**32
    return f"{value:08x}"


def record_runs(arguments, old):
    algorithms = ",".join([line.split()[0] for line in old] or ALGORITHMS)
    _, text = run(f"compare {arguments} -a {algorithms} --format json")
    assert text, arguments
    for row in objects(text):
        name, moves = row["algorithm"], "-"
        if row["status"] == "solved":
            moves = digest(objects(run(f"solve {arguments} -a {name} --format json")[1])[0])
        if name == "bidirectional" and row["status"] == "unsolvable" and row["expanded"]:
            row.update(dict.fromkeys(COUNTERS, "*"))
        cells = [row[field] for field in ["status", "guarantee", "length", "cost", *COUNTERS]]
        yield " ".join([name, *("-" if cell is None else str(cell) for cell in cells), moves])


def without_free_values(row, is_auto=False):
    """Puts a placeholder for each value that a later version may change."""
    free = {"seconds": "<number>"}
    free |= {field: "<text>" for field in WORDING if row.get(field)}
    if is_auto:
        free |= {"algorithm": "<text>", "expanded": "<number>", "generated": "<number>"}
        free |= {"steps": "<any>"} if row.get("steps") else {}
        free |= {"length": "<number>"} if row["length"] != row["cost"] else {}
    if row.get("complete") in (False, "false"):
        free = {field: "<any>" for field in row if field not in ("puzzle", "complete")} | free
    nested = {key: without_free_values(it) for key, it in row.items() if isinstance(it, dict)}
    return {key: free.get(key, nested.get(key, value)) for key, value in row.items()}


def leave_out_wrong_goal_costs(rows):
    """Some traces of the release end with the goal at a g that is not the solution's cost."""
    *trace, result = rows
    if trace and result["steps"]:
        goal = result["steps"][-1]["state"]
        waiting = [it for row in trace for it in row["frontier"] if it["state"] == goal]
        if waiting and waiting[-1]["g"] != result["cost"]:
            for entry in waiting:
                entry["g"] = "<number>"


def record_command(line, _):
    status, text = run(line)
    yield f"exit {status}"
    is_auto = line.startswith("solve") and " -a " not in line
    if "--format json" in line:
        rows = objects(text)
        if "--trace" in line:
            leave_out_wrong_goal_costs(rows)
        for row in rows:
            row = without_free_values(row, is_auto)
            yield json.dumps(row, separators=(",", ":"), ensure_ascii=False)
    elif "--format csv" in line and text:
        reader, out = csv.DictReader(io.StringIO(text)), io.StringIO()
        writer = csv.DictWriter(out, reader.fieldnames)
        writer.writeheader()
        writer.writerows(without_free_values(row, is_auto) for row in reader)
        yield from out.getvalue().splitlines()


def rewrite(name, record):
    lines, new = (HERE / name).read_text().splitlines(), []
    is_result = lambda line: line and not line.startswith(("#", "$ "))
    while lines:
        line, old = lines.pop(0), []
        while lines and is_result(lines[0]):
            old.append(lines.pop(0))
        new += [line, *record(line[2:], old)] if line.startswith("$ ") else [line]
    (HERE / name).write_text("\n".join(new) + "\n")


rewrite("runs.txt", record_runs)
rewrite("commands.txt", record_command)
