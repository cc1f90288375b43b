from bencium_gates.cli import main

main()
