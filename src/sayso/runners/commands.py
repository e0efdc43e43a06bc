"""What a command line says that it runs. Many tools print nothing when all is well."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from sayso.runners import programs
from sayso.runners.model import Kind
from sayso.scan.shell import Command, commands
from sayso.scan.shell_wrappers import inline_script, program_name, unwrap

MAX_COMMAND = 100_000
_MAX_NESTING = 8
_SCRIPT_FILES = (".sh", ".py", ".js", ".mjs", ".ts")


def kinds_of(command: str) -> set[Kind]:
    """The kinds of check that `command` names. `make ci` names none, whatever it runs."""
    return {kind for kinds in checks_in(command) for kind in kinds}


def checks_in(command: str) -> list[frozenset[Kind]]:
    """The kinds that each check in `command` names, in order."""
    named = (kinds_of_words((call.path, *call.args)) for call in calls_in(command))
    return list(filter(None, named))


@lru_cache(maxsize=256)
def kinds_of_words(words: tuple[str, ...]) -> frozenset[Kind]:
    """The kinds of check that one simple command names, given its words without their quotes.

    Pass the program as it was written, with its folder: `bin/test` is not the shell's `test`.
    """
    return frozenset(_of_words(words, _MAX_NESTING))


def only_shows_source(command: str) -> bool:
    """Whether `command` just prints code, docs or history, and no saved log."""
    shown = False
    for call in calls_in(command):
        words = call.words
        if call.name == "git" and not programs.GIT_VIEWS.isdisjoint(words[1:2]):
            shown = True
        elif call.name not in programs.VIEWERS or any(w.endswith(programs.LOGS) for w in words):
            return False
        else:
            shown = shown or words[-1].endswith(programs.SOURCES)
    return shown


def calls_in(command: str) -> list[Command]:
    return commands(command[:MAX_COMMAND])


def _of_words(words: Sequence[str], depth: int) -> set[Kind]:
    words = unwrap(words)[1]
    if not words or not depth or not programs.ONLY_ASKING.isdisjoint(words):
        return set()
    if words[0].endswith(programs.TEST_SCRIPTS) and not words[0].startswith(("/bin", "/usr")):
        return {"test"}
    program, arguments = _program(words[0]), list(words[1:])
    if (script := inline_script(program, arguments)) is not None:
        inner = (_of_words((call.path, *call.args), depth - 1) for call in calls_in(script))
        return {kind for kinds in inner for kind in kinds}
    if (wrapped := _wrapped(program, arguments)) is not None:
        return _of_words(wrapped, depth - 1)
    if program in programs.PACKAGE_MANAGERS:
        return _of_package_manager(program, arguments, depth)
    return _of_program(program, arguments)


def _of_program(program: str, arguments: list[str]) -> set[Kind]:
    operands = _operands(arguments)
    if program == "nx":
        return kinds_of_tasks(_nx_targets(operands, arguments))
    if program == "xcodebuild" and not programs.XCODE_TESTING.isdisjoint(arguments):
        return {"test"}
    if program == "node" and "--run" in arguments:
        return kinds_of_tasks(operands[:1])
    if program == "tox" and "-e" in arguments[:-1]:
        environments = arguments[arguments.index("-e") + 1].split(",")
        is_plain = not all(map(kinds_of_task, environments))  # such as `py311`
        return kinds_of_tasks([*environments, "test"] if is_plain else environments)
    if program == "ruby":
        return {"test"} if any(word.endswith("_test.rb") for word in operands) else set()
    if [program, *operands[:1]] == ["deno", "task"]:
        return kinds_of_tasks(operands[1:2])
    if program in programs.TASK_RUNNERS:
        return _of_task_runner(program, operands, arguments)
    return _of_tool(program, operands, arguments)


def _of_tool(program: str, operands: list[str], arguments: list[str]) -> set[Kind]:
    if not programs.ABOUT_A_TOOL.isdisjoint(operands[:1]):
        return set()
    options = [word for word in arguments if word.startswith("-")]
    for name in (*(f"{program} {word}" for word in (*operands[:1], *options)), program):
        if name == "go install" and "@" in arguments[-1]:  # somebody else's program
            return set()
        if name in programs.TOOLS:
            return set(programs.TOOLS[name])
    if program.endswith(_SCRIPT_FILES):
        if program == "manage.py":
            return kinds_of_tasks(operands[:1])
        return kinds_of_task(program) if program.rpartition(".")[0] in programs.SCRIPTS else set()
    return set()


def _of_package_manager(program: str, arguments: list[str], depth: int) -> set[Kind]:
    """It runs one script or program, and the rest are that one's arguments."""
    if (program, *arguments[:1]) == ("yarn", "workspace"):
        arguments = arguments[2:]
    tasks = _tasks(_operands(arguments))
    if not tasks or tasks[0] in programs.PACKAGE_COMMANDS or arguments[0] in ("-e", "--eval"):
        return set()
    if tasks[0] in programs.TASK_RUNNERS:
        return _of_words(arguments[arguments.index(tasks[0]) :], depth - 1)
    is_a_file = tasks[0].endswith(_SCRIPT_FILES)  # `bun run test-api.ts` may do anything
    kinds = _of_tool(tasks[0], tasks[1:], arguments)
    return kinds if kinds or is_a_file else kinds_of_task(tasks[0])


def _of_task_runner(program: str, operands: list[str], arguments: list[str]) -> set[Kind]:
    if program.startswith("bazel"):  # its other operands are targets, whatever they are called
        return kinds_of_tasks(operands[:1])
    if program == "mise" and not programs.ABOUT_MISE.isdisjoint(operands[:1]):
        return set()
    passed_on = arguments[arguments.index("--") :] if "--" in arguments else []
    tasks = _tasks(operands[: len(operands) - len(_operands(passed_on))])
    if not tasks:
        return {"build"} if program in ("make", "ninja") else set()
    kinds = kinds_of_tasks(tasks)
    if program in ("mvn", "mvnw") and not programs.MAVEN_PHASES.isdisjoint(tasks):
        kinds |= {"build", "test"}
    if any(word.startswith(("-DskipTests", "-Dmaven.test.skip")) for word in arguments):
        kinds.discard("test")
    return kinds


def _nx_targets(operands: list[str], arguments: list[str]) -> list[str]:
    """Of `nx test web`, `nx run web:test` and `nx run-many -t lint test`."""
    if operands[:1] == ["run"]:
        return [word.partition(":")[2] for word in operands[1:2]]
    words = [part for word in arguments for part in re.split("[=,]", word)]
    for at, word in enumerate(words):
        if word in ("-t", "--target", "--targets"):
            return list(takewhile(lambda target: not target.startswith("-"), words[at + 1 :]))
    return operands[:1]


def _tasks(operands: list[str]) -> list[str]:
    return [word for word in operands if word not in programs.TASK_FILLERS and "=" not in word]


def kinds_of_tasks(tasks: list[str]) -> set[Kind]:
    return {kind for task in tasks for kind in kinds_of_task(task)}


def kinds_of_task(task: str) -> set[Kind]:
    """By the words of a task's name: `test:unit`, `type-check`, `spotlessCheck`."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+", task)]
    kinds = [programs.TASK_WORDS[word] for word in words if word in programs.TASK_WORDS]
    # `build:test` builds and `lint:tests` lints, but `test:types` and `build.types` check types.
    is_named_last = kinds[:1] == ["test"] or kinds == ["build", "types"]
    return set(kinds[-1:] if is_named_last else kinds[:1])


def _program(word: str) -> str:
    name = program_name(word).partition("@")[0]
    return "python" if name.startswith("python") else name


def _operands(arguments: list[str]) -> list[str]:
    """Without options and their values."""
    return [
        word
        for before, word in zip(["", *arguments], arguments, strict=False)
        if not word.startswith(("-", "+")) and before not in programs.OPTIONS_WITH_VALUE
    ]


def _wrapped(program: str, arguments: list[str]) -> list[str] | None:
    """The command that `program` is there to run, if it is a wrapper."""
    operands = _operands(arguments)
    pair = " ".join([program, *operands[:1]])
    if pair in programs.ENVIRONMENTS:
        if ends := [at for at, word in enumerate(arguments) if word in ("--", "--command")]:
            return arguments[ends[0] + 1 :]
        return _past_options(arguments[arguments.index(operands[0]) + 1 :])
    if pair in programs.WRAPPING:
        return _past_options(arguments[arguments.index(operands[0]) + 1 :])
    if " ".join([program, *operands[:2]]) in programs.IN_SERVICE:
        return _past_options(arguments[arguments.index(operands[1]) + 1 :])[1:]
    return _past_options(arguments) if program in programs.WRAPPERS else None


def _past_options(arguments: list[str]) -> list[str]:
    """After a wrapper's own options and numbers."""
    for at, word in enumerate(arguments):
        is_value = at and arguments[at - 1] in programs.OPTIONS_WITH_VALUE
        if not is_value and not word.startswith("-") and not word[:1].isdigit():
            return arguments[at:]
    return []
