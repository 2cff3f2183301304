"""Users' tables, in any format in which they keep them."""

from multifact.tables.cells import Row
from multifact.tables.reading import is_table_file, read_rows, table_name
from multifact.tables.writing import write_sheet

__all__ = ["Row", "is_table_file", "read_rows", "table_name", "write_sheet"]
