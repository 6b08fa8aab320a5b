"""Installing memkit into a project, and checking that it works."""
