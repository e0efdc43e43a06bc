import pytest

from sayso.change import Git, copies, read_change
from sayso.change.copies import working_copy, workspace
from support.repos import Repo


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text() for path in files}


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(copies, "KEEP_FROM_FILES", 2)


def test_a_copy_is_the_tree_byte_for_byte_and_runs_no_filter(repo):
    files = {".gitattributes": "*.txt filter=shout eol=crlf\n", "a.txt": "quiet\n"}
    repo.commit(files)
    repo.git("config", "filter.shout.smudge", "sed s/quiet/LOUD/")
    with working_copy(Git.discover(repo.path), repo.git("rev-parse", "HEAD^{tree}")) as copy:
        assert (copy / "a.txt").read_bytes() == b"quiet\n"
        assert contents(copy) == files
    assert not copy.exists()


def test_a_kept_copy_holds_nothing_of_its_last_use(repo, home, large):
    files = {"a.py": "a = 1\n", "b/c.py": "c = 1\n", ".gitignore": "*.log\n"}
    repo.commit(files)
    git = Git.discover(repo.path)
    with workspace(git, read_change(git).tree) as first:
        kept = (first.copy / ".gitignore").stat().st_ino
        Repo(first.copy).write({"a.py": "a = 2\n", "b/c.py": None, "x.log": "x", ".git/HEAD": "x"})
        (first.scratch / "notes").write_text("an opinion")
    assert not first.home.exists()
    repo.write({"d.py": "d = 1\n"})
    with workspace(git, read_change(git).tree) as second:
        assert second.home.is_relative_to(home / ".cache")
        assert (second.copy / ".gitignore").stat().st_ino == kept
        assert contents(second.copy) == {**files, "d.py": "d = 1\n"}
        assert contents(second.scratch) == {}


def test_a_copy_in_use_is_not_shared_and_an_interrupted_one_is_not_kept(repo, home, large):
    repo.commit({"a.py": "a = 1\n", "b.py": "b = 1\n"})
    git = Git.discover(repo.path)
    tree = read_change(git).tree

    def use_two_and_stop():
        with working_copy(git, tree) as one, working_copy(git, tree) as two:
            assert one != two
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        use_two_and_stop()
    assert list(home.glob(".cache/sayso/copies/*/*")) == []


def test_sha256_repositories(tmp_path):
    repo = Repo(tmp_path)
    repo.git("init", "-q", "--object-format=sha256")
    repo.write({"a.py": "a = 1\n"})
    change = read_change(Git.discover(tmp_path))
    with workspace(change.git, change.tree) as space:
        assert space.capture() == change.tree
