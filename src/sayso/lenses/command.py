"""Any program that speaks the command protocol: the prompt on stdin, the reply on stdout.

For a rebuttal, the prompt holds the earlier question and answer first.
"""

import os
import uuid

from sayso.config.agent_files import AgentFiles
from sayso.config.lens import Lens
from sayso.lenses import child
from sayso.lenses.files import packaged
from sayso.lenses.model import Account, LensError, Reply, Request, Usage
from sayso.text import decode

SETUP = "Install the program, or correct `cmd` in the settings."


def ask(lens: Lens, request: Request) -> Reply:
    prompt = _replayed(request)
    finished = child.run([_program(lens), *lens.cmd[1:]], request, stdin=prompt)
    text = decode(finished.stdout)
    usage = Usage.estimate(prompt, text)
    if finished.exit_code:
        raise LensError(child.failure(os.path.basename(lens.cmd[0]), finished), usage)
    return Reply(text, request.thread.id if request.thread else str(uuid.uuid4()), usage)


def missing(lens: Lens) -> str | None:
    program = _program(lens)
    in_the_copy = os.sep in program and not os.path.isabs(program)
    return None if in_the_copy else child.not_installed(program)


def account(lens: Lens, project: AgentFiles) -> Account:
    return Account(f"whatever {os.path.basename(lens.cmd[0])} uses")


def _program(lens: Lens) -> str:
    return os.path.expanduser(lens.cmd[0])


def _replayed(request: Request) -> str:
    if not (thread := request.thread):
        return request.prompt
    return packaged("replay.md").format(
        earlier_prompt=thread.prompt, earlier_reply=thread.reply, prompt=request.prompt
    )
