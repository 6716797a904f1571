"""What the scripts in ci/ are made of."""
