"""Files that users give to Seahelm, and files that it writes."""
