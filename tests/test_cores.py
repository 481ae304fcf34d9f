"""Each test has a process of its own, because pytest's may have threads, which rule out a fork."""

import subprocess
import sys
import textwrap

import psutil
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
PREAMBLE = """
import os, threading, time
from glyphsmith import cores
cores.core_count = lambda: 2
"""


def start(program):
    command = [sys.executable, "-u", "-c", PREAMBLE + textwrap.dedent(program)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_results_keep_their_order_whether_or_not_threads_rule_out_a_fork():
    program = """
        def run():
            found = list(cores.spread(lambda ns: [(n * n, os.getpid()) for n in ns], range(50), 3))
            print([n for n, _ in found] == [n * n for n in range(50)], found[0][1] != os.getpid())
        run()
        run()
        threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
        run()
    """
    assert start(program).communicate()[0].splitlines() == ["True True", "True True", "True False"]


def test_a_workers_error_reaches_the_caller_as_itself():
    program = """
        from glyphsmith.errors import FontError
        def work(piece):
            raise FontError("no such glyph")
        try:
            list(cores.spread(work, range(9), 1))
        except FontError as error:
            print(error)
    """
    assert start(program).communicate()[0] == "no such glyph\n"


def test_workers_end_with_a_killed_parent():
    program = """
        for pid in cores.spread(lambda _: [time.sleep(0.2) or os.getpid()], range(999), 1):
            print(pid)
    """
    with start(program) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        workers = psutil.Process(parent.pid).children()
        parent.kill()
        # The pipe closes only when every process that holds it has ended.
        parent.communicate(timeout=30)
    assert len(workers) == 2
