#include <weft/plugin.hpp>

void setup(int /*number*/) {}
WEFT_PLUGIN(setup);
