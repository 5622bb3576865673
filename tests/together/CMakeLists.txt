weft_add_test(together_test LIBRARIES weft::io weft::net weft_test_support)
