// Operations on the world as a whole: its resource and its reserves.

#include "driver.hpp"
#include "operations.hpp"
#include "support/components.hpp"

namespace weft::model {

void change_resource(Driver& d) {
    using test::Owning;
    enum How : std::size_t { set, emplace, write, remove };
    const auto how = static_cast<How>(d.choices.below(4));
    const int value = d.pick_value();
    const std::array<const char*, 4> verbs{"set_resource", "emplace_resource", "resource_mut",
                                           "remove_resource"};
    d.perform({verbs[how],
               {},
               {},
               [&] {
                   int& held = d.reference.resource;
                   if (how == remove && held == 0)
                       return d.reference.strict ? Outcome::error : Outcome::no;
                   if (held == 0 ? how == write : how == emplace) return Outcome::error;
                   held = how == remove ? 0 : value;
                   return Outcome::yes;
               },
               [&] {
                   if (how == set) d.world.set_resource(test::make<Owning>(value));
                   if (how == emplace) d.world.emplace_resource<Owning>(value, -value);
                   if (how == write) d.world.resource_mut<Owning>() = test::make<Owning>(value);
                   return how != remove || d.world.remove_resource<Owning>();
               }});
}

void reserve(Driver& d) {
    using namespace test;
    const bool links = d.choices.one_in(2);
    const std::size_t count = d.choices.below(d.capacity);
    d.perform({"reserve " + std::to_string(count) + (links ? " links" : " values"),
               {},
               {},
               [] { return Outcome::yes; },
               [&] {
                   links ? d.world.reserve<ChildOf, Owes, Pair<Likes, Owning>>(count)
                         : d.world.reserve<Paged, Sparse, Split, Frozen>(count);
                   return true;
               }});
}

}  // namespace weft::model
