"""Names for groups: candidate phrases, their scores, the choice among them, and their spelling."""
