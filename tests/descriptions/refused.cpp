// Each case must fail to compile, with the message that CMakeLists.txt names.

#include <map>

#include <weft/fields.hpp>

#include "many.hpp"

#if defined(STRUCT)
struct Subject {
    int a;
};
WEFT_ENUM(Subject, a);
#elif defined(LATE)
enum class Mode { idle };
struct Subject {
    Mode a;
};
WEFT_FIELDS(Subject, a);
const auto* shape = weft::detail::shape_of<Subject>();
static_assert(weft::detail::shape_of<Subject>()->field_count == 1);
WEFT_ENUM(Mode, idle);
#elif defined(LONG_LIST)
enum class Key { MANY_256, last };
WEFT_ENUM(Key, MANY_256, last);
#elif defined(INSIDE)
struct Subject {
    std::map<int, int*> a;
};
WEFT_FIELDS(Subject, a);
const auto* shape = weft::detail::shape_of<Subject>();
#elif defined(WALK)
struct Subject {};
void walk() {
    weft::for_each_field(Subject{}, [](std::string_view, auto&) {});
}
#endif
