from tui_regress.cli import main

main()
