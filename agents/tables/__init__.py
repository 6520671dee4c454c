"""Weights tables: scoring, blending, explaining, and their files."""

from .blending import blend, l1_norm, rescaled
from .table import COMPILED_SCORES, Section, Table, TableAgent, millionths, require_table
from .table_file import load_table, save_table, table_bytes, table_from_data, table_text
