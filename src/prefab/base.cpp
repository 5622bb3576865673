#include "prefab/base.hpp"

namespace weft {
namespace detail {

BaseEntry Base::operator[](std::size_t i) const {
    const BaseId before = i != 0 ? ids[i - 1] : BaseId{};
    return {
        ids[i], std::span{marks}.subspan(before.marks, ids[i].marks - before.marks),
        std::span{references}.subspan(before.references, ids[i].references - before.references)};
}

std::uint32_t Base::find(const BaseId& id, std::size_t hint) const {
    for (std::size_t n = 0, i = hint; n < ids.size(); ++n, ++i) {
        if (i >= ids.size()) i = 0;
        if (ids[i].id == id.id && ids[i].target == id.target && ids[i].pair == id.pair)
            return static_cast<std::uint32_t>(i);
    }
    return none;
}

std::uint32_t Base::find_relation(Entity relation) const {
    for (std::uint32_t i = 0; i < ids.size(); ++i) {
        if (ids[i].pair && ids[i].id == relation) return i;
    }
    return none;
}

const Column* replicated_column(const State& state) {
    return state.registry.find(std::string_view{"weft::Replicated"});
}

LinkColumns::LinkColumns(const State& state)
    : instance_of(state.registry.instance_of),
      part_of(state.registry.find(Registry::part_of_id)),
      base(state.registry.find(Registry::prefab_base_id)),
      value(state.registry.find(Registry::prefab_value_id)) {}

LinkColumns LinkColumns::declare(State& state) {
    for (const TypeInfo* type : {&type_info<InstanceOf>, &type_info<PartOfInstance>,
                                 &type_info<PrefabBase>, &type_info<PrefabValue>})
        state.registry.declare(*type);
    return LinkColumns{state};
}

const SharedBase* LinkColumns::base_of(Slot slot) const {
    if (base == nullptr || !base->has(slot)) return nullptr;
    const auto& held = static_cast<const PrefabBase*>(base->value(slot))->base;
    return held != nullptr ? &held : nullptr;
}

}  // namespace detail

detail::Base Codec<detail::PrefabBase>::encode(const detail::PrefabBase& held) {
    if (held.base == nullptr) return {};
    detail::Base saved = *held.base;
    saved.ids.resize(saved.ids.size() - std::exchange(saved.transient, 0));
    const detail::BaseId last = saved.ids.empty() ? detail::BaseId{} : saved.ids.back();
    saved.marks.resize(last.marks);
    saved.references.resize(last.references);
    return saved;
}

bool Codec<detail::PrefabBase>::decode(const detail::Base& base, detail::PrefabBase& held) {
    detail::BaseId last;
    for (const detail::BaseId& id : base.ids) {
        if (id.marks < last.marks || id.references < last.references) return false;
        last = id;
    }
    if (last.marks != base.marks.size() || last.references != base.references.size()) return false;
    if (base != encode(held)) held.base = detail::SharedBase(base);
    return true;
}

}  // namespace weft
