"""Weights tables: scoring, blending, explaining, and their files."""

from .blending import blend, l1_norm, rescaled
from .table import Section, Table, millionths, require_table
from .table_agent import COMPILED_SCORES, TableAgent
from .table_file import (
    described_table,
    load_table,
    save_table,
    table_bytes,
    table_from_data,
    table_text,
)
