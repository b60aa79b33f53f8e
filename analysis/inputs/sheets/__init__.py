"""These modules read teams from CSV files, workbooks and DataFrames."""
