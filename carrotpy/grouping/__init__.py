"""From features to lists of documents: one module for each algorithm, and the steps that they share."""
