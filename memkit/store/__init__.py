"""Finding, reading and safely writing the folder and memkit's own data."""
