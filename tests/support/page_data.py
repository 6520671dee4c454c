"""Reading the data that a page carries for its viewer."""

import base64
import json
import re
import zlib
from pathlib import Path


def unpacked(page, name):
    """Return the JSON data that the HTML file `page` holds under the id `name`."""
    packed = re.search(f'id="{name}">(.*?)<', Path(page).read_text(encoding="utf-8"))[1]
    return json.loads(zlib.decompress(base64.b64decode(packed)))


def games_of(page):
    """Return the data of every game that a tournament's page can step through."""
    cells = unpacked(page, "page-data")["cells"].values()
    return [game for cell in cells for game in cell["games"].values()]
