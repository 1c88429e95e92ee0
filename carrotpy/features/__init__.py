"""What documents are compared by."""
