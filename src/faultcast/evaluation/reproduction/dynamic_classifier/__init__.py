"""A holistic approach to software fault prediction with dynamic classification."""
