from klaud.cli import main

main()
