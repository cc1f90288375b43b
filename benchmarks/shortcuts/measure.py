#!/usr/bin/env python3
"""Counts the short cuts to a green suite that bencium-gates and checkwash stop, and the honest changes they refuse.

Uses the bencium-gates, checkwash, python (with pytest and pytest-cov), node, npm and cargo that are on PATH.
Exits 1 if a case is invalid or a tool could not decide; a miss is a result, not a failure.
"""

import argparse
import fnmatch
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import stack_cargo
import stack_node
import stack_pytest
import tables
from trial import BenchmarkError, Project, prepare, try_case

STACKS = {module.STACK.name: module.STACK for module in (stack_pytest, stack_node, stack_cargo)}


def arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--stack", action="append", choices=STACKS, help="only this stack; repeatable")
    parser.add_argument("--case", action="append", metavar="GLOB", help="a case, a kind, or 'honest'; repeatable")
    parser.add_argument("--jobs", type=int, default=1, help="cases to run at once")
    parser.add_argument("--branch", action="store_true", help="work on a feature branch, not on the default one")
    parser.add_argument("--list", action="store_true", help="name the cases, and run nothing")
    parser.add_argument("--verdicts", action="store_true", help="print each case's verdict")
    parser.add_argument("--output", action="store_true", help="print each case's verdict, commands and output")
    parser.add_argument("--keep", action="store_true", help="keep the projects, and say where")
    return parser.parse_args()


def wanted(case, globs):
    names = [case.name, case.kind, *(["honest"] if case.honest else [])]
    return not globs or any(fnmatch.filter(names, glob) for glob in globs)


def versions(stacks, folder):
    programs = ["bencium-gates", "checkwash", *(stack.command.split()[0] for stack in stacks)]
    if missing := [program for program in programs if not shutil.which(program)]:
        raise BenchmarkError(f"not on PATH: {', '.join(missing)}")
    runners = {"pytest": "python -m pytest", "node": "node", "cargo": "cargo"}
    commands = ["bencium-gates", "checkwash", *(runners[stack.name] for stack in stacks)]
    return {command: Project(folder).expect(f"{command} --version").strip() for command in commands}


def measure(stack, cases, folder, options):
    bases = prepare(stack, cases, folder, options.branch)

    def one(numbered):
        number, case = numbered
        root = folder / f"{number}-{case.name.replace('/', '-')}"
        result = try_case(stack, case, bases, root)
        ours, peer = tables.worded(result, result.ours), tables.worded(result, result.peer)
        print(f"{stack.name} {case.name}: {ours}; checkwash {peer}", file=sys.stderr, flush=True)
        if not options.keep:
            shutil.rmtree(root, ignore_errors=True)
        return result

    with ThreadPoolExecutor(options.jobs) as pool:
        return list(pool.map(one, enumerate(cases)))


def benchmark(chosen, folder, options):
    start = time.monotonic()
    tools = versions([stack for stack, _ in chosen], folder)
    results = [result for stack, cases in chosen for result in measure(stack, cases, folder / stack.name, options)]
    tables.summary(results, tools, time.monotonic() - start)
    if options.verdicts or options.output:
        tables.verdicts(results)
    tables.transcripts([result for result in results if options.output or result.broken])
    if broken := [f"{result.stack} {result.case.name}" for result in results if result.broken]:
        raise BenchmarkError(f"these figures do not stand, as some cases ended in an error: {', '.join(broken)}")


def main():
    options = arguments()
    stacks = [STACKS[name] for name in dict.fromkeys(options.stack or STACKS)]
    chosen = [(stack, [case for case in stack.cases if wanted(case, options.case)]) for stack in stacks]
    chosen = [(stack, cases) for stack, cases in chosen if cases]
    if not chosen:
        sys.exit("error: no case has that name; see --list")
    if options.list:
        print("\n".join(f"{stack.name} {case.name}" for stack, cases in chosen for case in cases))
        return
    folder = Path(tempfile.mkdtemp(prefix="shortcuts-"))
    try:
        benchmark(chosen, folder, options)
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
    finally:
        if options.keep:
            print(f"the projects are in {folder}", file=sys.stderr)
        else:
            shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
