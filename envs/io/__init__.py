"""Reads the files that people write, and writes ours whole or not at all."""

from .archives import archive_bytes, read_archive, restoring
from .documents import (
    damaged,
    digest,
    lined_json,
    read_json,
    read_stored,
    read_toml,
    read_toml_to_edit,
    stored,
)
from .grids import Unreadable, plain_text
from .ignored import name_ignored
from .manifest import RunKind, SavedRun, find_run
from .notices import notify
from .output_folder import Output, OutputFolder, home_of, write_again, write_output
from .records import Headings, read_records
from .sheet_numbers import MINUS, is_number, parse_number
from .sheet_slips import refuse_slips
from .sheet_writer import Value, sheet_bytes
from .sheets import SUFFIXES, TOTALS, NearHeading, NoHeader, Row, Sheet, fold, read_sheet
from .text import folder_of, read_bytes, read_text
from .validation import Number, Strict, Whole, as_json, check_format, validate
from .writing import failing_as, prepare_folder, write_file
