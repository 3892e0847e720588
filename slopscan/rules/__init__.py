"""The rules: one file each, in a folder for each part of the checklist. `catalogue` finds them."""
