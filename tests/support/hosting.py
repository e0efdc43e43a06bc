"""A code host, as far as git sees it: a bare repository with refs for pull requests."""

from support.repos import Repo


class Host(Repo):
    @classmethod
    def of(cls, repo, path):
        """It becomes the `origin` of `repo`."""
        repo.git("clone", "-q", "--bare", ".", str(path))
        repo.git("remote", "add", "origin", path.as_uri())
        repo.git("fetch", "-q", "origin")
        return cls(path)

    def clone(self, name, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), str(self.path.parent / name))
        return Repo(self.path.parent / name)

    def propose(self, clone, number, target="main"):
        """Push the clone's branch as pull request `number`, and make its trial merge."""
        head = f"refs/pull/{number}/head"
        clone.git("push", "-qf", "origin", "HEAD", f"HEAD:{head}")
        branch = clone.git("branch", "--show-current")
        clone.git("fetch", "-q", "origin")
        clone.git("switch", "-qd", f"origin/{target}")
        clone.git("merge", "-q", "--no-ff", "-m", "Trial merge", branch)
        clone.git("push", "-qf", "origin", f"HEAD:refs/pull/{number}/merge")
        clone.git("switch", "-q", branch)
        return self.git("rev-parse", head)
