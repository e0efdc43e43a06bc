"""Real git repositories for tests."""

import subprocess


class Repo:
    def __init__(self, path):
        self.path = path

    @classmethod
    def create(cls, path):
        path.mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q", "-b", "main")
        return repo

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Write each of `files`, a mapping of path to text or bytes; None deletes it."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.path / name).read_text()

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")
