from cellrace.main import main

main()
