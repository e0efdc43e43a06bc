"""Credentials that look real, made at run time so that none is stored."""

import base64
import random
import string
import textwrap

ALPHANUMERIC = string.ascii_letters + string.digits


def drawn(length, alphabet=ALPHANUMERIC, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def github_token(seed=0):
    return "ghp_" + drawn(36, seed=seed)


def key_lines(seed=0):
    return textwrap.wrap(base64.b64encode(random.Random(seed).randbytes(305)).decode(), 64)


def private_key(seed=0):
    label = "RSA PRIVATE KEY"
    return "\n".join([f"-----BEGIN {label}-----", *key_lines(seed), f"-----END {label}-----\n"])
