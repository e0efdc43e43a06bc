"""JSON as people and agents really write it: one document, or one record a line."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from sayso.errors import InputError
from sayso.text import decode, marked_encoding

Json = dict[str, Any]


def opens_as_json(data: bytes) -> bool:
    """As all that agents write does. Such bytes go to the JSON parser as they are."""
    return data.startswith((b"{", b"["))


def as_utf8(data: bytes) -> bytes:
    """`data` without a byte order mark, in UTF-8 if the mark named another encoding."""
    encoding = None if opens_as_json(data) else marked_encoding(data)
    return data.decode(encoding, "replace").encode() if encoding else data


def decode_json(data: bytes | str) -> Any:
    """One JSON document. Raises `InputError`."""
    try:
        try:
            return msgspec.json.decode(data)
        except ValueError:
            return _decode_loosely(data if isinstance(data, str) else decode(data))
    except RecursionError as error:
        raise InputError("the JSON is nested too deeply") from error
    except ValueError as error:
        raise InputError(f"not valid JSON: {error}") from error


def _decode_loosely(text: str) -> Any:
    """Also takes NaN, raw control characters, and an emoji that JavaScript cut in half."""
    import json

    whole = json.dumps(json.loads(text, strict=False), ensure_ascii=False)
    return json.loads(re.sub("[\ud800-\udfff]", "\ufffd", whole), parse_constant=str)


def decode_written_json(data: bytes) -> Any:
    """A document that a person may have typed or pasted: with comments, spare commas or a fence."""
    try:
        return decode_json(data)
    except InputError:
        text = decode(data).strip()
    from sayso.jsonc import plain_json

    if text.startswith("```"):
        text = text.partition("\n")[2].removesuffix("```")
    return decode_json(plain_json(text))


def json_or_text(value: Any) -> Any:
    """The object that a string of JSON holds, as OpenAI's `arguments` do; else `value`."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            return decode_json(value)
        except InputError:
            pass
    return value


def table(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def tables(value: Any) -> Iterator[Json]:
    """The objects in a list."""
    return (item for item in value if isinstance(item, dict)) if type(value) is list else iter(())


def string(value: Any) -> str:
    return value if isinstance(value, str) else ""


def text_of(content: Any) -> str:
    """The text of a message or a result: a string, a list of content blocks, or plain data."""
    if isinstance(content, str):
        return content
    if content is None:
        return ""
    if isinstance(content, list) and all(map(_is_block, content)):
        texts = (block if isinstance(block, str) else block.get("text") for block in content)
        return "\n".join(text for text in texts if isinstance(text, str))
    return msgspec.json.encode(content, enc_hook=str).decode()


_WORDLESS_BLOCKS = ("image", "input_image", "image_url", "document", "input_file", "tool_reference")


def _is_block(item: Any) -> bool:
    if not isinstance(item, dict):
        return isinstance(item, str)
    kind = string(item.get("type"))
    return kind.lower().endswith("text") or kind in _WORDLESS_BLOCKS or item.keys() == {"text"}


def integer(value: Any) -> int | None:
    """Also from 1.0 and "1"."""
    if type(value) is int or value is None:
        return value
    found = re.fullmatch(r"(-?[0-9]{1,18})(?:\.0+)?", str(value).strip())
    return int(found[1]) if found else None


def tagged(text: str, tag: str) -> str:
    """What stands between the first `<tag>` and the `</tag>` after it."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def leading_number(text: str) -> int | None:
    """The 1 of " 1\\nFAILED", as it follows the words "Exit code"."""
    found = re.match(r" ?(-?[0-9]{1,10})\b", text)
    return int(found[1]) if found else None
