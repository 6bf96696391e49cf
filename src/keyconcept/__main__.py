"""The command's entry point."""

import atexit
import gc


def main() -> None:
    # Imports make many objects and no garbage. Looking for some, then and at exit, would take a sixth of a short run.
    gc.disable()
    from keyconcept import cli

    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
    cli.main()


if __name__ == "__main__":
    main()
