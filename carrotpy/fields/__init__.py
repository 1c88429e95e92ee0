"""The fields of records: how they are addressed, which hold the title, text and address, and their values."""
