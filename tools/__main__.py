from wainwright.tools.cli.main import main

main()
