"""Files and functions as of a date: their features, and the fixes that came after."""
