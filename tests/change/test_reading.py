import os

import pytest

from sayso.change import Git, Scope, read_change, snapshot
from sayso.errors import GitError, InputError
from support.repos import Repo


def read(repo, **scope):
    return read_change(Git.discover(repo.path), Scope(**scope))


def paths(change):
    return sorted(file.path for file in change.files)


def added(change, path):
    file = next(file for file in change.files if file.path == path)
    return [line.text for line in file.added]


@pytest.fixture
def busy(repo):
    """A branch with work in every state, whose default branch has moved on."""
    repo.commit({"base.py": "a = 1\n", ".gitignore": ".env\n"})
    repo.git("branch", "work")
    repo.commit({"later.py": "b = 1\n"})
    repo.git("checkout", "-q", "work")
    repo.commit({"committed.py": "c = 1\n"})
    repo.write({"staged.py": "d = 1\n"})
    repo.git("add", "staged.py")
    repo.write({"base.py": "a = 2\n", "new/deep/untracked.py": "e = 1\n", ".env": "F=1\n"})
    return repo


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ({}, ["base.py", "committed.py", "new/deep/untracked.py", "staged.py"]),
        ({"base": "main"}, ["base.py", "committed.py", "new/deep/untracked.py", "staged.py"]),
        ({"uncommitted": True}, ["base.py", "new/deep/untracked.py", "staged.py"]),
        ({"staged": True}, ["staged.py"]),
        ({"paths": ("new",)}, ["new/deep/untracked.py"]),
        ({"head": "work"}, ["committed.py"]),
    ],
)
def test_scopes(busy, scope, expected):
    assert paths(read(busy, **scope)) == expected


def test_the_users_index_files_and_refs_are_untouched(busy):
    def state():
        index = (busy.path / ".git/index").read_bytes()
        return index, busy.git("for-each-ref"), busy.read("base.py")

    before = state()
    assert read(busy).base.label == "merge base with main"
    assert state() == before


def test_on_the_default_branch_the_base_is_its_upstream(repo, tmp_path):
    repo.git("branch", "-m", "stable")
    pushed = repo.commit({"a.py": "a = 1\n"})
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    clone.commit({"b.py": "b = 1\n"})
    assert (read(clone).base.commit, paths(read(clone))) == (pushed, ["b.py"])
    assert paths(read(repo)) == []


def test_with_no_commit_everything_is_new(repo):
    assert paths(read(repo)) == []
    repo.write({"a.py": "a = 1\n"})
    assert added(read(repo), "a.py") == ["a = 1"]


def test_a_git_failure_is_never_no_change(busy, tmp_path):
    with pytest.raises(GitError, match="not a git repository"):
        Git.discover(tmp_path)
    for ref in ("nowhere", "--output=x", ""):
        with pytest.raises(GitError, match="is no commit"):
            read(busy, base=ref)
    with pytest.raises(InputError, match=r"matches 'typo\.py'"):
        read(busy, paths=("typo.py",))
    (busy.path / ".git/index").write_bytes(b"not an index, although long enough to be one")
    with pytest.raises(GitError, match="git status failed"):
        read(busy)


def test_a_lost_head_commit_is_not_a_new_repository(repo):
    head = repo.commit({"a.py": "a = 1\n"})
    (repo.path / ".git/objects" / head[:2] / head[2:]).unlink()
    with pytest.raises(GitError, match="cannot read"):
        read(repo)


def test_unrelated_history_asks_for_a_base(busy):
    busy.git("checkout", "-q", "--orphan", "alone")
    busy.commit()
    with pytest.raises(GitError, match="--base"):
        read(busy)


def test_user_settings_change_nothing(busy, monkeypatch):
    busy.write({"base.py": "a = 2\n\nb = 3\n"})
    plain = read(busy)
    for name, value in {
        "diff.noprefix": "true",
        "diff.external": "false",
        "diff.suppressBlankEmpty": "true",
        "color.ui": "always",
        "status.showUntrackedFiles": "no",
        "core.quotePath": "false",
        "core.splitIndex": "true",
    }.items():
        busy.git("config", name, value)
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u0")
    assert read(busy).files == plain.files


@pytest.mark.parametrize(
    "content",
    [
        "price = 'é'\n".encode("cp1252"),
        "price = 'é'\r\n".encode(),
        "price = 'é'".encode("utf-8-sig"),
        "price = 'é'\r\n".encode("utf-16"),
    ],
    ids=["cp1252", "crlf", "bom", "utf-16"],
)
def test_text_reads_alike_however_it_was_saved(repo, content):
    repo.write({'价 格"s.py': content})
    assert added(read(repo), '价 格"s.py') == ["price = 'é'"]


def test_neither_attributes_nor_a_nul_hide_text(repo):
    source = "# \0\n" + "import os\n" * 5
    repo.write(
        {".gitattributes": "a.py binary linguist-generated\n", "a.py": "a = 1\n", "b.py": source}
    )
    change = read(repo)
    assert (added(change, "a.py"), len(added(change, "b.py"))) == (["a = 1"], 6)
    assert not any(file.skipped for file in change.files)


def test_renames_deletions_links_and_odd_names(repo):
    body = "".join(f"line_{n} = {n}\n" for n in range(20))
    repo.commit({"old.py": body, "gone.py": "x = 1\n", "link": "text\n", "folder": "file\n"})
    repo.write({"old.py": None, "gone.py": None, "link": None, "folder": None})
    repo.write({"new.py": body + "end = 1\n", "folder/in.py": "diff --git a b\n", "z\nz.py": "z\n"})
    (repo.path / "link").symlink_to("new.py")
    (repo.path / os.fsdecode(b"caf\xe9.py")).write_text("c = 1\n")
    change = read(repo)
    assert {file.path: file.status for file in change.files} == {
        **dict.fromkeys(["caf\\xe9.py", "folder/in.py", "z\nz.py"], "added"),
        **dict.fromkeys(["folder", "gone.py"], "deleted"),
        "link": "modified",
        "new.py": "renamed",
    }
    assert [added(change, path) for path in ("link", "new.py", "z\nz.py")] == [
        *(["new.py"], ["end = 1"], ["z"])
    ]


def test_what_is_skipped(repo):
    mark = "// Code generated by stringer. DO NOT EDIT.\n"
    repo.commit({"hand.go": "package a\n", ".gitattributes": "out/* linguist-generated\n"})
    repo.write(
        {"hand.go": mark + "package a\n", "made.go": mark, "out/a.js": "1", "docs/a.md": "a"}
    )
    repo.write({"web/package-lock.json": "{}", "a.min.js": "1", "a.png": bytes(range(256))})
    assert {file.path: file.skipped for file in read(repo, exclude=("docs/",)).files} == {
        **dict.fromkeys(["made.go", "out/a.js", "a.min.js"], "generated"),
        "hand.go": None,
        "a.png": "binary",
        "docs/a.md": "excluded",
        "web/package-lock.json": "lock file",
    }


def test_a_huge_untracked_log_is_named_and_not_stored(repo):
    repo.commit({"a.py": "a = 1\n"})
    objects = repo.git("count-objects")
    with (repo.path / "debug.log").open("w") as log:
        log.write("a line of the log\n" * 1000)
        log.truncate(snapshot.MAX_STORED_BYTES + 1)
    (file,) = read(repo).files
    assert (file.path, "too large" in file.unreadable) == ("debug.log", True)
    assert repo.git("count-objects") == objects


def test_submodules_and_nested_repositories(repo, tmp_path):
    library = Repo.create(tmp_path / "library")
    library.commit({"lib.py": "a = 1\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.path), "lib")
    repo.commit()
    inner = Repo(repo.path / "lib")
    moved = inner.commit({"lib.py": "a = 2\n"})
    Repo.create(repo.path / "nested").write({"b.py": "b = 1\n"})
    change = read(repo)
    assert added(change, "lib") == [f"Subproject commit {moved}"]
    assert change.files[1].skipped == "another repository"
    inner.write({"lib.py": "a = 3\n"})
    assert "uncommitted" in read(repo).files[0].unreadable


def test_a_merge_in_conflict_is_read_with_its_markers(repo):
    repo.commit({"a.txt": "base\n"})
    repo.git("checkout", "-qb", "side")
    repo.commit({"a.txt": "side\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.txt": "main\n"})
    with pytest.raises(AssertionError):
        repo.git("merge", "side")
    assert "=======" in added(read(repo), "a.txt")


def test_paths_are_taken_from_the_current_folder(busy, sayso):
    assert sayso("plan", "-C", "new", "deep").json["files"] == ["new/deep/untracked.py"]
    assert sayso("plan", "/etc").returncode == 2
    assert sayso("plan", "--staged", "--base", "main").returncode == 2
