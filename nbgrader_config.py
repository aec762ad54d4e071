"""Points nbgrader at this course and at xorkit's judge. The settings are in course.yml."""

try:
    from autograder.nbgrader_setup import configure

    configure(get_config(), __file__)  # noqa: F821
except Exception as error:
    # nbgrader logs any other exception, then grades with its own unconfined Execute.
    raise SystemExit(f"xorkit stopped nbgrader: {error}") from error
