"""What an instructor does with units: new, build, verify and release."""
