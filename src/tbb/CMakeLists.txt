weft_module(tbb LIBRARIES oneTBB)
weft_add_library(tbb)
target_link_libraries(weft_tbb PUBLIC weft::core PRIVATE weft_uses::oneTBB)
