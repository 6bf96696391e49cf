"""One package for each model, with its network, inputs, folder and training. `catalog.py` loads one."""
