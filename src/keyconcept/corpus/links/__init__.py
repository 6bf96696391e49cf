"""Propose links between the notes of a folder.

`syntax` reads and writes links, and `folder` resolves them. `names` lists what each note may be called, `mentions`
finds those names in the others, and `pairs` describes each note beside each that it mentions. `choosing` decides.
"""
