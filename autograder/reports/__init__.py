"""Pages and tables that show marks."""
