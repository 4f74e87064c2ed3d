from refund_desk.launch import main

main()
