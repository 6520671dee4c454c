"""Weights tables: scoring, blending, explaining, and their files."""

from .blending import blend, l1_norm, rescaled
from .table import NO_SWITCH, Section, Table, TableAgent, millionths, require_table
from .table_file import load_table, save_table, table_bytes, table_from_data, table_text
