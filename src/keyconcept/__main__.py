from keyconcept.cli import main

main()
