"""Reading, running and judging a notebook. Shipped to students, so imports are relative."""
