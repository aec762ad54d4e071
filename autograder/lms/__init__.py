"""Work coming in and marks going out: the exchange, Canvas, Moodle and Gradescope."""
