"""The self-check, in a notebook and in pytest. Shipped to students, so imports are relative."""
