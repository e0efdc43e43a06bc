import sys
import threading

import pytest

from sayso import process
from sayso.errors import CancelledError


def python(code, folder, **options):
    return process.run([sys.executable, "-c", code], cwd=folder, **{"timeout": 60, **options})


def test_large_input_and_output_do_not_block_each_other(tmp_path):
    data = b"x" * 3_000_000
    echo = "import sys, shutil; shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer, 4096)"
    assert python(echo, tmp_path, stdin=data).stdout == data


def test_a_program_need_not_read_its_input(tmp_path):
    assert python("print(1)", tmp_path, stdin=b"x" * 3_000_000).stdout == b"1\n"


def test_a_child_left_behind_does_not_hold_the_result(tmp_path):
    done = process.run(["sh", "-c", "sleep 600 & echo done"], cwd=tmp_path, timeout=60)
    assert (done.stdout, done.stopped_by) == (b"done\n", None)


def test_limits(tmp_path):
    assert process.run(["sleep", "600"], cwd=tmp_path, timeout=0.1).stopped_by == "time"
    assert (
        python("while True: print('x' * 999)", tmp_path, output_limit=9999).stopped_by == "output"
    )


def test_cancelling(tmp_path):
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(CancelledError):
        process.run(["sleep", "600"], cwd=tmp_path, timeout=60, cancel=cancel)
