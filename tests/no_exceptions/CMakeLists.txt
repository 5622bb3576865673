# Emscripten refuses to mix code with and without WebAssembly's exceptions.
if(EMSCRIPTEN)
    return()
endif()

weft_add_test(no_exceptions_test NO_PRECOMPILED LIBRARIES weft_test_support LABELS no_exceptions)
# The program does without exceptions and RTTI however the library was built.
if(MSVC)
    target_compile_options(no_exceptions_test PRIVATE /EHs-c- /GR- /wd4530)
else()
    target_compile_options(no_exceptions_test PRIVATE -fno-exceptions -fno-rtti)
endif()
