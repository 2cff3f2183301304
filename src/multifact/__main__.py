from multifact.cli import main

main()
