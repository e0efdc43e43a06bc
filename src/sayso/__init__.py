"""An independent check of what a coding agent said and changed."""
