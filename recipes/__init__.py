"""All training that only the project runs. `python -m recipes DATA` runs it in the order of `parts.py`."""
