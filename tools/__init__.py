"""The builders of the bundled data. They are no part of the wheel."""
