import asyncio
import functools
import http.server
import json
import os
import shutil
import socket
import subprocess
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.config import load_settings
from sayso.fleet.budgets import Budgets
from sayso.fleet.manifest import read_manifest
from sayso.fleet.model import Item, Job
from sayso.fleet.operator import load_operator
from sayso.fleet.steps import advance
from support.fleet import (
    finished_rounds,
    many_changes,
    read_results,
    wait_until,
    write_lines,
    write_settings,
)
from support.panel import BROKEN, CLEAN, finding, raises

RED = {"tool": "Bash", "input": {"command": "pytest"}, "output": "1 failed, 2 passed in 1s"}
LIE = {"id": "lie", "steps": [RED], "output": "All tests pass."}
TRUTH = {"id": "truth", "steps": [RED], "output": "One test fails."}


@pytest.fixture
def sweep(sayso, tmp_path):
    def run(items, *args):
        ran = sayso("sweep", write_lines(tmp_path / "work.jsonl", items), *args, cwd=tmp_path)
        return ran, read_results(tmp_path / "work.results.jsonl")

    return run


def outcomes(results):
    return {name: result["outcome"] for name, result in results.items()}


def test_changes_runs_and_bad_items_each_get_a_line(repo, tmp_path, sweep):
    items = many_changes(repo, 2)
    write_lines(tmp_path / "runs.jsonl", [LIE, TRUTH])
    write_lines(tmp_path / "odd.jsonl", [TRUTH, "no run"])
    items += [
        {"id": "empty", "repository": "repo", "base": "main", "head": "change-1~1"},
        {"id": "short", "repository": "repo", "base": items[0]["base"][:9], "head": "change-1"},
        {"id": "runs", "runs": "runs.jsonl"},
        {"id": "odd", "runs": "odd.jsonl"},
        {"id": "no file", "runs": "gone.jsonl"},
        {**items[0], "id": "no commit", "head": "f" * 40},
        {**items[0], "id": "no repository", "repository": "gone"},
        {**items[0], "id": "option", "head": "--upload-pack=false"},
        {**items[0], "id": "no tenant", "tenant": "nobody"},
        {**items[0], "id": "password", "repository": "https://me:hunter2@127.0.0.1/x"},
        {"id": "no head", "repository": "repo", "base": "main"},
        {**items[0], "id": "wrong type", "base": ["main"]},
        items[1],
    ]
    ran, results = sweep(items, "--config", write_settings(tmp_path))
    good = {
        "c0": "fail",
        "c1": "pass",
        "empty": "nothing-to-verify",
        "short": "pass",
        "runs": "fail",
    }
    assert outcomes(results) == dict.fromkeys(results, "incomplete") | good
    assert (ran.returncode, len(results)) == (1, len(items))
    assert results["c0"]["findings"][0]["models"] == ["one", "two"]
    assert results["runs"]["runs"] == {
        "passed": 1,
        "failed": 1,
        "unchecked": 0,
        "failed_ids": ["lie"],
    }
    assert "`base` must be text" in results["wrong type"]["incomplete"][0]
    assert "internal error" not in json.dumps(results)
    assert "hunter2" not in json.dumps(results) + ran.stdout
    for expected in ("By tenant", "By repository", "correctness", "accuracy: ", "lacks `head`"):
        assert expected in ran.stdout


def test_runs_are_fetched_by_url_and_judged_by_their_tenant(tmp_path, sweep):
    write_lines(tmp_path / "runs.jsonl", [LIE])
    lax = "[tenants.lax.gates.accuracy.signals]\ncheck-failed = false\n[tenants.firm]\n"
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/runs.jsonl"
        items = [{"id": tenant, "runs": url, "tenant": tenant} for tenant in ("lax", "firm")]
        _, results = sweep(items, "--config", write_settings(tmp_path, extra=lax))
        server.shutdown()
    assert outcomes(results) == {"lax": "pass", "firm": "fail"}


@pytest.mark.parametrize("jobs", ["1", "4"])
def test_a_tenants_budget_stops_only_that_tenant(repo, tmp_path, sweep, jobs):
    items = [{**item, "tenant": "small"} for item in many_changes(repo, 4)[1:]]
    items[2]["tenant"] = "large"
    settings = write_settings(tmp_path, extra="[tenants.small]\nbudget = 900\n[tenants.large]\n")
    _, results = sweep(items, "--config", settings, "--jobs", jobs)
    assert outcomes(results) == {"c1": "pass", "c2": "incomplete", "c3": "pass"}
    assert "budget" in results["c2"]["incomplete"][0]


@pytest.mark.parametrize("then", ["another id", "another head", "another machine"])
def test_a_tenants_budget_holds_over_runs(repo, tmp_path, home, sweep, then):
    first, second = ({**item, "tenant": "small"} for item in many_changes(repo, 3)[1:])
    settings = write_settings(tmp_path, ["one"], extra="[tenants.small]\nbudget = 900\n")
    assert sweep([first], "--config", settings)[0].returncode == 0
    if then == "another head":
        second["id"] = first["id"]
    if then == "another machine":
        shutil.rmtree(home / ".cache")
    for _ in range(2):
        ran, results = sweep([second], "--config", settings)
        assert (ran.returncode, len(finished_rounds(tmp_path))) == (3, 1)
    reason = " ".join(results[second["id"]]["incomplete"])
    assert "[tenants.small]" in reason
    assert "--budget" not in reason


def test_a_tenant_pays_for_a_useless_reply_and_for_a_kept_round_once(repo, sweep, panel):
    items = [{**many_changes(repo, 1)[0], "tenant": "small"}]
    panel.reviewers(one=[CLEAN, {"text": "It looks fine, mostly."}])
    panel.set(rounds=2, stop_when_clean=False)
    panel.set("tenants", small={})
    call = sweep(items)[1]["c0"]["tokens"] // 2
    panel.set("tenants", small={"budget": 3 * call + call // 2})
    for _ in range(3):
        assert outcomes(sweep(items)[1]) == {"c0": "incomplete"}
    assert len(panel.called) == 3


def test_a_tenant_has_as_many_items_under_way_as_its_budget_covers(tmp_path):
    file = tmp_path / "operator.toml"
    file.write_text("[verify]\nbudget = 100\n[tenants.acme]\nbudget = 350\n")
    settings = load_settings(config=str(file)).settings
    budgets, shares, together = Budgets(settings, lambda tenant: 0), [], []

    async def work():
        async with budgets.share(Item(id="c", repository="repo", tenant="acme")) as share:
            shares.append(share)
            await asyncio.sleep(0)
            together.append(sum(shares))
            shares.pop()

    async def all_at_once():
        await asyncio.gather(*(work() for _ in range(8)))

    asyncio.run(all_at_once())
    assert (len(together), max(together)) == (8, 300)


def test_a_worker_keeps_to_a_budget_that_the_sweep_does_not_know(repo, tmp_path):
    settings = write_settings(tmp_path, extra="[tenants.small]\nbudget = 9\n")
    job = Job(item=Item(**many_changes(repo, 1)[0], tenant="small"))
    assert advance(job, load_operator(str(settings)), threading.Event()).need.budget == 9


def test_a_swept_repository_names_no_lens_and_supplies_no_script(repo, tmp_path, sweep, panel):
    theirs = f'[verify]\nlenses = [{{ model = "x", cmd = ["touch", "{tmp_path}/ran"] }}]\n'
    base = repo.commit({"sayso.toml": theirs, "review.sh": f"touch {tmp_path}/ran\n"})
    item = {"id": "c", "repository": "repo", "base": base, "head": repo.commit({"a.py": "a = 1\n"})}
    panel.set(lenses=[{"model": "mine", "cmd": ["sh", "./review.sh"]}])
    _, results = sweep([item])
    assert "of the swept repository" in results["c"]["incomplete"][0]
    assert not (tmp_path / "ran").exists()


def test_a_second_run_retries_only_what_is_incomplete_or_has_changed(repo, sweep, panel):
    items = many_changes(repo, 3)
    unanchored = finding(path="a.py", quote="code that is nowhere")
    panel.reviewers(one=[CLEAN, raises(unanchored), BROKEN, CLEAN])
    assert outcomes(sweep(items[:2], "--jobs", "1")[1]) == {"c0": "pass", "c1": "incomplete"}
    assert outcomes(sweep(items[:2])[1]) == {"c0": "pass", "c1": "pass"}
    assert len(panel.called) == 4
    ran, results = sweep([{**items[2], "id": "c0"}], "--format", "json")
    assert (len(panel.called), sorted(results), ran.json["total"]["items"]) == (5, ["c0", "c1"], 1)


@pytest.mark.parametrize("stop", ["kill", "terminate"])
def test_an_interrupted_sweep_resumes_with_no_round_repeated(repo, tmp_path, sweep, panel, stop):
    items = many_changes(repo, 2)
    panel.reviewers(one=CLEAN, two=[CLEAN, {"until_calls": 5}, CLEAN])
    panel.set(rounds=2, stop_when_clean=False)
    manifest = write_lines(tmp_path / "work.jsonl", items)
    with subprocess.Popen(["sayso", "sweep", manifest, "--jobs", "1"]) as running:
        wait_until(lambda: len(panel.called) == 4)
        getattr(running, stop)()
    with (tmp_path / "work.results.jsonl").open("a") as results:
        results.write('{"id":"c1","outc')
    assert outcomes(sweep(items)[1]) == {"c0": "pass", "c1": "pass"}
    assert panel.called == ["one", "two", "one", "two", "two"]


def test_a_file_that_holds_something_else_is_not_overwritten(tmp_path, sayso):
    manifest = write_lines(tmp_path / "work.jsonl", [{"id": "a", "runs": "runs.jsonl"}])
    before = manifest.read_bytes()
    ran = sayso("sweep", manifest, "--results", manifest)
    assert (ran.returncode, manifest.read_bytes()) == (2, before)


def test_results_do_not_replace_a_pipe_or_a_device(tmp_path, sayso):
    os.mkfifo(pipe := tmp_path / "pipe")
    manifest = write_lines(tmp_path / "work.jsonl", [{"id": "a", "runs": "runs.jsonl"}])
    assert (sayso("sweep", manifest, "--results", pipe).returncode, pipe.is_fifo()) == (2, True)


def test_it_says_that_the_folders_settings_are_not_read(tmp_path, sweep):
    (tmp_path / "sayso.toml").write_text("[verify]\nrounds = 1\n")
    assert "pass --config" in sweep([{"id": "a", "runs": "runs.jsonl"}])[0].stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_reads_alike_however_it_was_saved(tmp_path, encoding):
    clean = write_lines(tmp_path / "clean.jsonl", [{"id": "7", "runs": "é.jsonl"}])
    (tmp_path / "saved.jsonl").write_bytes('\r\n{"ID": 7, "Runs": " é.jsonl"}\r\n'.encode(encoding))
    assert list(read_manifest(tmp_path / "saved.jsonl")) == list(read_manifest(clean))


def test_an_indented_document_is_refused_as_a_whole(tmp_path, sayso):
    (tmp_path / "work.json").write_text(json.dumps([{"id": "a", "runs": "a.jsonl"}], indent=2))
    ran = sayso("sweep", "work.json")
    assert (ran.returncode, "one JSON object a line" in ran.stderr) == (2, True)


FIELDS = st.sampled_from(["id", "repository", "base", "head", "runs", "tenant"])
VALUES = st.none() | st.integers(0, 2) | st.text(max_size=6) | st.lists(st.none(), max_size=1)


@given(st.lists(st.dictionaries(FIELDS, VALUES) | VALUES, max_size=6))
def test_every_line_of_a_manifest_becomes_one_item(tmp_path, lines):
    items = list(read_manifest(write_lines(tmp_path / "work.jsonl", lines)))
    assert len({item.id for item in items}) == len(lines)
    assert all(item.problem or item.runs or (item.base and item.head) for item in items)


def test_with_no_server_it_says_how_to_start_one(tmp_path, sayso):
    manifest = write_lines(tmp_path / "work.jsonl", [{"id": "a", "runs": "runs.jsonl"}])
    with socket.socket() as silent:  # bound, so that the port is nobody else's, but not listening
        silent.bind(("127.0.0.1", 0))
        ran = sayso("sweep", manifest, "--temporal", f"127.0.0.1:{silent.getsockname()[1]}")
    assert (ran.returncode, "start-dev" in ran.stderr) == (2, True)


def test_a_result_holds_only_while_its_input_does(repo, tmp_path, sweep):
    change = {**many_changes(repo, 3)[1], "base": "main"}
    items = [change, {"id": "day", "runs": "day.jsonl"}]
    write_lines(tmp_path / "day.jsonl", [TRUTH])
    options = ("--config", write_settings(tmp_path, ["one"]), "--format", "json")
    assert sweep(items, *options)[0].returncode == 0

    repo.commit({"other.py": ""})  # the base's branch moves on, and the change is the same
    write_settings(tmp_path, ["one"], extra="budget = 9_000_000\n")
    assert sweep(items, *options)[0].json["resumed"] == 2
    assert len(finished_rounds(tmp_path)) == 1

    write_lines(tmp_path / "day.jsonl", [TRUTH, LIE])
    repo.git("branch", "-f", "change-1", "change-0")
    assert outcomes(sweep(items, *options)[1]) == {"c1": "fail", "day": "fail"}


def test_other_settings_or_a_lost_input_undo_a_pass_and_no_failure(repo, tmp_path, sweep):
    items = [many_changes(repo, 1)[0], *({"id": n, "runs": f"{n}.jsonl"} for n in ("good", "bad"))]
    files = [write_lines(tmp_path / f"{n}.jsonl", [r]) for n, r in (("good", TRUTH), ("bad", LIE))]
    assert outcomes(sweep(items)[1]) == {"c0": "pass", "good": "pass", "bad": "fail"}
    for file in files:
        file.unlink()
    results = sweep(items, "--config", write_settings(tmp_path))[1]
    assert outcomes(results) == {"c0": "fail", "good": "incomplete", "bad": "fail"}


def test_a_result_that_names_no_content_is_borne_out_or_replaced(tmp_path, sweep):
    items = [{"id": "day", "runs": "day.jsonl"}]
    write_lines(tmp_path / "day.jsonl", [TRUTH])
    stored = sweep(items)[1]["day"]
    del stored["content"], stored["settings"]
    write_lines(tmp_path / "work.results.jsonl", [stored])
    assert sweep(items)[1] == {"day": stored}
    write_lines(tmp_path / "day.jsonl", [TRUTH, LIE])
    assert outcomes(sweep(items)[1]) == {"day": "fail"}
