"""Reads the files that people write, and writes ours whole or not at all."""

from .archives import archive_bytes, read_archive, reporting_damage
from .documents import (
    damaged_error,
    digest,
    lined_json,
    read_json,
    read_stored,
    read_toml,
    read_toml_to_edit,
    validate_stored,
)
from .grids import Unreadable, plain_text
from .ignored import warn_of_ignored
from .manifest import RunKind, SavedRun, find_run
from .notices import warn_once
from .output_folder import Output, OutputFolder, home_of, write_output, write_redrawn
from .records import Headings, read_records
from .sheet_numbers import MINUS, is_number, parse_number
from .sheet_slips import refuse_typing_mistakes
from .sheet_writer import Value, sheet_bytes
from .sheets import SUFFIXES, TOTALS, NearHeading, NoHeader, Row, Sheet, normalize_name, read_sheet
from .text import folder_of, read_bytes, read_text
from .validation import Number, StrictModel, WholeNumber, as_json, check_format, validate
from .writing import prepare_folder, reporting_write_errors, write_file
