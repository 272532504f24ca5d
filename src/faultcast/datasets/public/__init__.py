"""Public defect data by name: listed here, and downloaded from those who publish it."""
