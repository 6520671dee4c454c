"""Text as editors and spreadsheets really save it."""

import codecs


def decode(data: bytes) -> str:
    """UTF-8 or UTF-16, with or without a mark, or else Windows-1252; lines end in "\\n"."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
