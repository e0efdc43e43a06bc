import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.config.memory import MemorySettings
from sayso.store.memory import Entity, Graph, GraphError, Relation, file, lines, open_memory
from support.memory import about, entity, graph_file, stored, write_graph
from support.secrets import github_token

WRITER = """
import sys
from sayso.config.memory import MemorySettings
from sayso.store.memory import notes, open_memory
with open_memory(MemorySettings(), lock_wait=120) as memory:
    for n in range(5):
        notes.add_observation(memory, "shop", f"{sys.argv[1]}-{n}")
"""


@pytest.fixture
def memory():
    with open_memory(MemorySettings()) as memory:
        yield memory


def noting(text, name="shop"):
    return Graph((Entity(name, "Project", (text,)),))


def test_commands(sayso):
    assert sayso("memory", "read").stdout == "Nothing found.\n"
    assert not graph_file().parent.exists()
    for _ in range(2):
        sayso("memory", "add-learning", "shop", "Prices", "are in CENTS")
    sayso("memory", "add-observation", "shop", "runs on \x1b[2JPostgres")
    found = sayso("memory", "search", "in cents", "--format", "json").json
    assert [each["observations"] for each in found["entities"]] == [["Prices are in CENTS"]]
    assert [(each["to"], each["relationType"]) for each in found["relations"]] == [
        ("shop", "about")
    ]
    stats = sayso("memory", "stats", "--format", "json").json
    assert (stats["entities"], stats["relations"], stats["observations"]) == (2, 1, 2)
    assert r"runs on \x1b[2JPostgres" in sayso("memory", "read").stdout
    assert sayso("memory", "forget", found["entities"][0]["name"]).returncode == 0
    assert [record["name"] for record in stored()] == ["shop"]


@pytest.mark.parametrize("args", [("forget", "sho"), ("add-learning", "shop", " ")])
def test_refusals_change_nothing(sayso, args):
    write_graph(entity("shop", "Project"))
    before = graph_file().read_bytes()
    assert sayso("memory", *args).returncode == 2
    assert graph_file().read_bytes() == before


def test_a_secret_is_not_stored(sayso):
    sayso("memory", "add-learning", "shop", f"deploy with {github_token()}")
    assert "deploy with [masked" in graph_file().read_text()


def test_which_file(monkeypatch, tmp_path):
    assert file.graph_path() == graph_file()
    monkeypatch.setenv("MEMORY_FILE_PATH", str(tmp_path / "b"))
    assert file.graph_path() == tmp_path / "b"
    monkeypatch.setenv("OMH_MEMORY_FILE", "~/a")
    assert file.graph_path() == graph_file().parents[2] / "a"


def test_what_is_not_understood_is_kept(memory):
    foreign = [b"not json", b"\xff\xfe half", b'{"type": "note", "n": 1.10}', b"", b"[" * 5000]
    foreign.append('{"type":"entity", "name":"x\u2028y","entityType":"T","extra":1}'.encode())
    ours = json.dumps({**entity("shop", "Repo", "cut \ud83d", 7), "since": {"year": 2020}}).encode()
    write_graph()
    graph_file().write_bytes(b"\n".join([*foreign, ours]))
    memory.add(noting("new"))
    memory.add(noting("gone", name="other"))
    memory.delete(frozenset({"other"}))
    *kept, changed, end = graph_file().read_bytes().split(b"\n")
    assert (kept, end) == (foreign, b"")
    assert json.loads(changed) == {**json.loads(ours), "observations": ["cut \ud83d", 7, "new"]}
    assert [each.name for each in memory.read().entities] == ["x\u2028y", "shop"]
    assert memory.search("json").partial


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_people_save_it(memory, encoding):
    write_graph()
    records = entity("café", "Project", "old"), about("a", "café")
    text = "\r\n\r\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    graph_file().write_bytes(text.encode(encoding))
    memory.add(noting("new", name="café"))
    assert memory.search("CAFÉ") == Graph(
        (Entity("café", "Project", ("old", "new")),), (Relation("a", "café", "about"),)
    )


def test_a_link_and_the_mode_survive(tmp_path):
    target = tmp_path / "real.jsonl"
    target.touch(0o640)
    graph_file().parent.mkdir(parents=True)
    graph_file().symlink_to(target)
    with open_memory(MemorySettings()) as memory:
        memory.add(noting("new"))
    assert graph_file().is_symlink()
    assert "new" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o640


def test_a_folder_is_refused(memory):
    graph_file().mkdir(parents=True)
    with pytest.raises(GraphError, match="not a file"):
        memory.add(noting("new"))


def test_a_write_by_a_program_without_the_lock_is_not_overwritten(memory, monkeypatch):
    with_added = lines.with_added

    def interrupted(data, addition):
        if not data:
            write_graph(entity("theirs", "Project"))
        return with_added(data, addition)

    monkeypatch.setattr(lines, "with_added", interrupted)
    memory.add(noting("new"))
    assert [record["name"] for record in stored()] == ["theirs", "shop"]


def test_sixteen_writers_lose_nothing():
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, str(n)]) for n in range(16)]
    assert [writer.wait() for writer in writers] == [0] * 16
    (project,) = stored()
    assert set(project["observations"]) == {f"{w}-{n}" for w in range(16) for n in range(5)}


@given(st.binary(), st.text(), st.text())
def test_adding_keeps_every_byte_and_reads_back(data, name, text):
    written = lines.with_added(data, noting(text, name))
    assert written.startswith(data)
    assert lines.parse(written).entities == noting(text, name).entities
    assert lines.with_added(written, noting(text, name)) == written


names = st.text('aB/"é\n', max_size=3)


@given(st.dictionaries(names, names), names, st.booleans())
def test_the_quick_search_finds_what_a_plain_one_does(notes, query, escaped):
    records = [entity(name, "", text) for name, text in notes.items()]
    records += [about(name, text) for name, text in notes.items()]
    data = "\n".join(json.dumps(record, ensure_ascii=escaped) for record in records).encode()
    whole = lines.parse(data)
    found = tuple(each for each in whole.entities if each.mentions(query.lower()))
    touching = (r for r in whole.relations if {r.source, r.target} & {e.name for e in found})
    assert lines.search(data, query) == Graph(found, tuple(touching))
