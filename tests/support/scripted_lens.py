"""A `command` lens that answers from a script: `python scripted_lens.py FOLDER MODEL`.

Each call takes the next reply from FOLDER/MODEL.json (the last one repeats), and is appended to
FOLDER/calls.jsonl.
"""

import fcntl
import json
import os
import sys
import time
from pathlib import Path


def next_reply(script):
    with script.open("r+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        replies = json.load(file)
        file.seek(0)
        file.truncate()
        json.dump(replies[1:] or replies, file)
    return replies[0]


def write(files):
    for name, text in files.items():
        if text is None:
            Path(name).unlink()
        else:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)


def main(folder, model):
    reply = next_reply(Path(folder, f"{model}.json"))
    call = {
        "model": model,
        "task": os.environ["SAYSO_TASK"],
        "prompt": sys.stdin.read(),
        "cwd": os.getcwd(),
        "pid": os.getpid(),
        "files": sorted(str(path) for path in Path().rglob("*") if not path.is_dir())[:100],
    }
    with Path(folder, "calls.jsonl").open("a") as log:
        fcntl.flock(log, fcntl.LOCK_EX)
        log.write(json.dumps(call) + "\n")
    while len(Path(folder, "calls.jsonl").read_text().splitlines()) < reply.get("until_calls", 0):
        time.sleep(0.02)
    time.sleep(reply.get("sleep", 0))
    write(reply.get("write", {}))
    print(reply.get("text", ""), file=sys.stderr if reply.get("exit") else sys.stdout)
    sys.exit(reply.get("exit", 0))


if __name__ == "__main__":
    main(*sys.argv[1:])
