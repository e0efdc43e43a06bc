"""The words in which every lens says who pays."""

from urllib.parse import urlsplit

from sayso.lenses.model import Account


def billed_to_key(variable: str, *, instead_of: str = "", url: str | None = None) -> Account:
    """`instead_of` is a login that the key outranks, which is seldom what the person meant."""
    payer = f"the key in {variable}" + (f", at {host(url)}" if url else "")
    if instead_of:
        return Account(payer, f"{variable} is billed in place of {instead_of}. Unset it to switch.")
    return Account(payer)


def keyless(url: str) -> Account:
    return Account(f"no key (none is sent to {host(url)})")


def no_login(command: str, variable: str) -> Account:
    return Account("nobody", f"Not logged in. Run `{command}`, or set {variable}.", ready=False)


def no_key(variable: str) -> Account:
    return Account("nobody", f"{variable} is not set.", ready=False)


def host(url: str) -> str:
    """The server in `url`, without any password, path or query."""
    try:
        return urlsplit(url).netloc.rpartition("@")[2] or "an unnamed server"
    except ValueError:
        return "an unnamed server"
