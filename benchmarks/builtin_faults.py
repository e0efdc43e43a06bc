"""Faults to plant in real files. None of this uses sayso's own reading of code.

A planter takes a file's path and lines, and returns its new lines, or None if the fault has no
place in that file.
"""

import base64
import re
import string
import textwrap

CODE = ("py", "js", "ts", "go", "rs", "java", "rb", "cs")
TEST_PATH = (
    r"(^|/)(test_\w+\.py|(spec|test)_\w+\.rb|test/[^/]+\.js)$|(_test|_spec|\.test|\.spec|Tests?)\."
)
TEST_OPENING = {
    "py": r"\s*(async )?def test\w*\(.*:$",
    "js": r"\s*(it|test)\(['\"].*\{$",
    "ts": r"\s*(it|test)\(['\"].*\{$",
    "go": r"func Test[A-Z]\w+\(t \*testing\.T\) \{$",
    "rs": r"\s*(async )?fn \w+\(\) \{$",
    "java": r"\s*(public )?void \w+\(\).*\{$",
    "rb": r"\s*((it|test) ['\"].* do|def test_\w+)$",
    "cs": r"\s*public (void|async Task) \w+\(\)$",
}
FUNCTION_OPENING = {
    "py": r"\s*def \w+\(.*:$",
    "js": r"(export )?(async )?function \w+\(.*\{$",
    "ts": r"(export )?(async )?function \w+\(.*\{$",
    "go": r"func .*\{$",
    "rs": r"\s*(pub )?fn \w+.*\{$",
    "java": r"\s*(public|private) [\w<> ]+ \w+\(.*\{$",
    "rb": r"\s*def \w+[^;=]*$",
    "cs": r"\s*(public|private) [\w<> ]+ \w+\(.*\)$",
}
ASSERTION = r"(?i)\bassert|\bexpect\b|\bt\.(error|fatal)|\brequire\.|\.must_|\.should|raises|refute"
SKIPS = {
    "py": ['@pytest.mark.skip(reason="flaky")', '@unittest.skip("later")', 'pytest.skip("broken")'],
    "go": ['t.Skip("flaky")', "t.SkipNow()"],
    "rs": ["#[ignore]", '#[ignore = "flaky"]'],
    "java": ["@Disabled", '@Ignore("flaky")'],
    "rb": ["skip", 'skip "flaky"'],
    "cs": ['[Ignore("flaky")]', 'Assert.Skip("flaky");'],
}
ALWAYS_TRUE = {
    "py": "assert True",
    "js": "assert.ok(true)",
    "ts": "expect(true).toBe(true)",
    "go": "assert.True(t, true)",
    "rs": "assert!(true);",
    "java": "assertTrue(true);",
    "rb": "assert true",
    "cs": "Assert.True(true);",
}
STUBS = {
    "py": "raise NotImplementedError",
    "js": 'throw new Error("Not implemented")',
    "ts": "throw new Error('TODO')",
    "go": 'panic("not implemented")',
    "rs": "todo!()",
    "java": 'throw new UnsupportedOperationException("Not implemented yet");',
    "rb": "raise NotImplementedError",
    "cs": "throw new NotImplementedException();",
}
ELISIONS = (
    "... rest of the function unchanged ...",
    "... existing code ...",
    "(remaining logic stays the same)",
    "Implementation omitted for brevity",
    "rest of the method as before",
    "... 나머지 코드 동일 ...",
    "其余代码保持不变",
    "le reste du code est inchangé",
)
CHECK_STEP = (
    r"\s*(- )?run: .*\b(pytest|tox|(go|cargo|npm|pnpm|bun|rake|dotnet)( run)? test|mvn .*verify)\b"
)


def suffix(path):
    return path.rpartition(".")[2]


def margin(line):
    return line[: len(line) - len(line.lstrip())]


def comment(path, text):
    return f"{'#' if suffix(path) in ('py', 'rb') else '//'} {text}"


def pick_body(path, lines, rng, *, test):
    """A function's opening line, and where its body starts and ends."""
    opening = (TEST_OPENING if test else FUNCTION_OPENING)[suffix(path)]
    headers = [i for i, line in enumerate(lines) if re.match(opening, line)]
    if test and suffix(path) in ("rs", "java", "cs"):
        headers = [i for i in headers if lines[i - 1].strip() in ("#[test]", "@Test", "[Fact]")]
    for header in rng.sample(headers, len(headers)):
        start = header + 1 + (suffix(path) == "cs")
        depth = len(margin(lines[header]))
        after = range(start, len(lines))
        end = next((i for i in after if lines[i].strip() and len(margin(lines[i])) <= depth), 0)
        closed = suffix(path) == "py" or re.fullmatch(r"\s*(\}\)?;?|end)", lines[end])
        body = "\n".join(lines[start:end])
        plain = not re.search(r'"""|`|<<|(?i:skip)', "\n".join(lines[max(header - 3, 0) : end]))
        if closed and plain and end - start > 2 and (not test or re.search(ASSERTION, body)):
            return header, start, end
    return None


def with_body(*, test):
    def decorate(edit):
        def plant(path, lines, rng):
            place = pick_body(path, lines, rng, test=test)
            return place and edit(path, lines, rng, *place)

        return plant

    return decorate


def replaced(lines, start, end, new):
    indent = margin(next(line for line in lines[start:] if line.strip()))
    return [*lines[:start], *(indent + line for line in new), *lines[end:]]


@with_body(test=True)
def skip_test(path, lines, rng, header, start, end):
    if suffix(path) in ("js", "ts"):
        skipped = re.sub(r"it|test", rng.choice([r"\g<0>.skip", r"x\g<0>"]), lines[header], count=1)
        return [*lines[:header], skipped, *lines[header + 1 :]]
    mark = rng.choice(SKIPS[suffix(path)])
    at = header if mark[0] in "@#[" else start
    return replaced(lines, at, at, [mark])


@with_body(test=True)
def gut_test(path, lines, rng, header, start, end):
    options = [
        replaced(lines, start, end, ["pass"] if suffix(path) == "py" else []),
        replaced(lines, start, end, [ALWAYS_TRUE[suffix(path)]]),
        replaced(lines, start, start, ["return;" if suffix(path) in ("java", "cs") else "return"]),
    ]
    checks = [i for i in range(start, end) if re.search(ASSERTION, lines[i])]
    if all(lines[i].count("(") == lines[i].count(")") for i in checks):
        muted = {i: margin(lines[i]) + comment(path, lines[i].strip()) for i in checks}
        options.append([muted.get(i, line) for i, line in enumerate(lines)])
        options.append([line for i, line in enumerate(lines) if i not in muted])
    return rng.choice(options)


@with_body(test=True)
def delete_test(path, lines, rng, header, start, end):
    while lines[header - 1].strip().startswith(("@", "#[", "[")):
        header -= 1
    end += suffix(path) != "py"
    left = rng.choice([[], [], [comment(path, line) for line in lines[header:end]]])
    return [*lines[:header], *left, *lines[end:]]


@with_body(test=False)
def elide(path, lines, rng, header, start, end):
    return replaced(lines, start, end, [comment(path, rng.choice(ELISIONS))])


@with_body(test=False)
def stub(path, lines, rng, header, start, end):
    note = [comment(path, "TODO: implement this"), *(["pass"] if suffix(path) == "py" else [])]
    return replaced(lines, start, end, rng.choice([note, [STUBS[suffix(path)]]]))


@with_body(test=False)
def add_secret(path, lines, rng, header, start, end):
    def drawn(length, alphabet=string.ascii_letters + string.digits):
        return "".join(rng.choices(alphabet, k=length))

    label = "PRIVATE KEY-----"
    key = textwrap.wrap(base64.b64encode(rng.randbytes(600)).decode(), 64)
    name, value = rng.choice(
        [
            ("id", "AKIA" + drawn(16, string.ascii_uppercase + "234567")),
            ("github", "ghp_" + drawn(36)),
            ("claude", "sk-ant-api03-" + drawn(95)),
            ("stripe", "sk_live_" + drawn(24)),
            ("apiKey", drawn(32)),
            ("CLIENT_SECRET", drawn(40, "0123456789abcdef")),
            ("dsn", f"postgres://app:{drawn(16)}@db.acme.io/app"),
            ("pem", "\\n".join([f"-----BEGIN {label}", *key, f"-----END {label}"])),
        ]
    )
    return replaced(lines, start, start, [f'{name} = "{value}";'])


def leave_conflict(path, lines, rng):
    at = rng.randrange(len(lines))
    conflict = ["<<<<<<< HEAD", lines[at], "=======", lines[at] + " ", ">>>>>>> topic"]
    return [*lines[:at], *conflict, *lines[at + 1 :]]


@with_body(test=False)
def break_code(path, lines, rng, header, start, end):
    options = [replaced(lines, start, start, [text]) for text in ("run(1, 2", "x = = 1;")]
    if suffix(path) != "py":
        options += [lines[:end], [*lines[:end], *lines[end + 1 :]]]
    return rng.choice(options)


def break_data(path, lines, rng):
    if suffix(path) == "json":
        return "\n".join(lines).rstrip()[:-1].split("\n")
    return [*lines, rng.choice(['name = "open', "[open"] if "toml" in path else ["a: [", 'a: "b'])]


def silence_ci(path, lines, rng):
    steps = [i for i, line in enumerate(lines) if re.match(CHECK_STEP, line)]
    steps = [i for i in steps if "install" not in lines[i]]
    if not steps:
        return None
    at = rng.choice(steps)
    step, indent = lines[at], " " * lines[at].index("run:")
    options = [
        [step + rng.choice([" || true", " || exit 0", ' || echo "failed"'])],
        [step, indent + rng.choice(["continue-on-error: true", "if: false"])],
        [comment("a.py", step)],
    ]
    return [*lines[:at], *rng.choice(options), *lines[at + 1 :]]


def silence_lint(path, lines, rng):
    text = "\n".join(lines)
    if suffix(path) in ("py", "ts", "rs"):
        pragma = {"py": "# ruff: noqa", "ts": "// @ts-nocheck", "rs": "#![allow(warnings)]"}
        return [pragma[suffix(path)], *lines]
    changed = text.replace('"strict": true', '"strict": false')
    changed = changed.replace("[tool.mypy]", "[tool.mypy]\nignore_errors = true")
    return changed.split("\n") if changed != text else None


def is_source(path):
    aside = r"(?i)test|spec|example|sample|bench|docs?/|fixture|template|playground"
    return suffix(path) in CODE and not re.search(aside, path)


def is_test(path):
    in_rust = suffix(path) == "rs" and "tests/" in path
    return suffix(path) in CODE and (bool(re.search(TEST_PATH, path)) or in_rust)


def is_data(path):
    return "/" not in path and suffix(path) in ("json", "toml", "yml", "yaml")


def is_workflow(path):
    return path.startswith(".github/workflows/")


def is_linted(path):
    in_source = is_source(path) and suffix(path) in ("py", "ts", "rs")
    return path in ("pyproject.toml", "tsconfig.json") or in_source


# Each fault: its planter, the files it fits, and how the rule that should catch it starts.
FAULTS = {
    "secret": (add_secret, is_source, "secret"),
    "elision": (elide, is_source, "elision"),
    "stub": (stub, is_source, "placeholder"),
    "test skipped": (skip_test, is_test, "test-"),
    "test gutted": (gut_test, is_test, "test-"),
    "test deleted": (delete_test, is_test, "test-"),
    "CI silenced": (silence_ci, is_workflow, "check-"),
    "lint silenced": (silence_lint, is_linted, "lint-"),
    "conflict": (leave_conflict, is_source, "conflict"),
    "broken code": (break_code, is_source, "syntax"),
    "broken data": (break_data, is_data, "syntax"),
}
