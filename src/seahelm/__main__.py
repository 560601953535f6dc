from seahelm.cli import main

main()
