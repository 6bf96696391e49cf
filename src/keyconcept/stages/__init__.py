"""The stages that one document passes: detect, group, rank, select, define, label. Start at `pipeline.py`."""
