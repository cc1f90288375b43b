from bencium_gates.cli.main import main

main()
