#include "io/save/placement.hpp"

#include <map>

#include "io/handles.hpp"

namespace weft::detail::io {
namespace {

// A page's owner in a file. From `first_listed_owner` on, it is a group in the file's list.
enum : std::uint32_t { free_page, shared_page, component_page, first_listed_owner };

void write_handles(ByteWriter& out, const Handles& handles) {
    out.count(handles.first_index);
    out.count(handles.end_index);
    for (const auto* list : {&handles.free, &handles.unlisted, &handles.ceilings}) {
        out.count(list->size());
        for (const Entity entity : *list) out.entity(entity);
    }
}

Handles read_handles(Parser& parser) {
    Handles handles;
    handles.first_index = parser.in.u32();
    handles.end_index = parser.in.u32();
    for (auto* list : {&handles.free, &handles.unlisted, &handles.ceilings}) {
        const std::size_t count = parser.in.count();
        parser.reading.charge(count, 64);
        list->resize(count);
        for (Entity& entity : *list) entity = parser.in.entity();
    }
    return handles;
}

/// Returns the position of each group in the list, by its number. They are listed by name, so that
/// the bytes do not depend on the order in which the world met them.
std::vector<std::uint32_t> write_groups(Writer& out, const Contents& contents) {
    const SlotTable& slot_table = contents.state.slot_table;
    using Names = std::map<std::string_view, Entity>;
    std::map<std::pair<bool, Names>, std::vector<const Group*>> listed;
    for (const Group* group : slot_table.groups) {
        const bool pool = group->kind == Group::Kind::pool;
        const bool data = group->kind == Group::Kind::data;
        if (pool ? group->page_count == 0
                 : !data || (!group->owns_pages && group->shared_members == 0))
            continue;
        Names names;
        if (pool) names[{group->name.data(), group->name.size()}] = {};
        for (const Column* column : group->columns) {
            if (contents.can_name(column->id)) names[column->type->label()] = column->id;
        }
        listed[{pool, std::move(names)}].push_back(group);
    }
    std::vector<std::uint32_t> positions(slot_table.groups.size());
    std::uint32_t position = 0;
    out.body.count(slot_table.owning_groups);
    out.body.count(listed.size());
    for (const auto& [key, groups] : listed) {
        const auto& [pool, names] = key;
        out.body.byte(pool ? 1 : 0);
        if (pool) {
            out.body.text(names.begin()->first);
        } else {
            out.body.byte(std::ranges::any_of(groups, &Group::owns_pages) ? 1 : 0);
            out.body.count(names.size());
            for (const auto& [name, id] : names) out.body.count(out.type(id));
        }
        for (const Group* group : groups) positions[group->number] = position;
        ++position;
    }
    return positions;
}

std::vector<Group*> read_groups(Parser& parser, Builder& builder) {
    ByteReader& in = parser.in;
    SlotTable& slot_table = builder.state.slot_table;
    slot_table.owning_groups = in.below(std::uint64_t{1} << 31U);
    std::vector<Group*> groups;
    std::vector<Column*> columns;
    for (std::size_t left = in.count(); left != 0; --left) {
        parser.reading.charge(1, sizeof(void*));
        if (in.flag()) {
            groups.push_back(&slot_table.pool(in.text()));
        } else {
            const bool owns_pages = in.flag();
            const std::size_t count = in.count();
            parser.reading.charge(count, sizeof(void*));
            columns.clear();
            for (std::size_t i = 0; i < count; ++i) {
                Column* column = parser.type().column;
                if (column != nullptr && column->is_paged()) columns.push_back(column);
            }
            std::ranges::sort(columns);
            columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
            groups.push_back(&slot_table.data_group(columns));
            groups.back()->owns_pages |= owns_pages;
        }
        builder.account();
    }
    return groups;
}

std::vector<std::uint32_t> saved_offsets(const Contents& contents, const Page& page) {
    std::vector<std::uint32_t> offsets;
    for (std::uint32_t offset = 0; page.count != 0 && offset < page.capacity; ++offset) {
        if (page.handles[offset] && contents.can_name(page.handles[offset]))
            offsets.push_back(offset);
    }
    return offsets;
}

/// A reader puts an empty page before one that cannot be the first, so a file leaves that one out.
bool implies_first_page(const Contents& contents) {
    const SlotTable& slot_table = contents.state.slot_table;
    if (slot_table.pages.size() < 2 || slot_table.pages[0]->count != 0) return false;
    const std::vector<std::uint32_t> offsets = saved_offsets(contents, *slot_table.pages[1]);
    return !offsets.empty() && (slot_table.pages[1]->group != &slot_table.shared() ||
                                offsets.back() >= first_page_slots);
}

void write_page(Writer& out, const Contents& contents, const Page& page,
                const std::vector<std::uint32_t>& positions) {
    const SlotTable& slot_table = contents.state.slot_table;
    const std::vector<std::uint32_t> offsets = saved_offsets(contents, page);
    if (offsets.empty()) return out.body.count(free_page);
    const bool shared = page.group == &slot_table.shared();
    if (shared || page.group == &slot_table.components()) {
        out.body.count(shared ? shared_page : component_page);
    } else {
        out.body.count(first_listed_owner + positions[page.group->number]);
    }
    out.body.count(offsets.size());
    std::uint32_t next = 0;
    for (const std::uint32_t offset : offsets) {
        out.body.count(offset - std::exchange(next, offset + 1));
        out.entity(page.handles[offset]);
        if (shared) out.body.count(positions[page.members[offset]]);
    }
}

/// Reads ahead through the pages, so that too many entities are refused before any is made.
std::uint64_t count_entities(ByteReader in, std::size_t pages) {
    std::uint64_t entities = 0;
    for (; pages != 0; --pages) {
        const std::uint32_t owner = in.u32();
        const std::uint32_t count = owner != free_page ? in.below(page_slots + 1) : 0;
        if (owner != component_page) entities += count;
        for (std::uint32_t left = count * (owner == shared_page ? 4 : 3); left != 0; --left)
            in.number();
    }
    return entities;
}

/// Takes the slots of a world's pages directly, and puts the lists of pages right at the end.
class PageReader {
public:
    PageReader(Parser& parser, Builder& builder)
        : parser_(parser), builder_(builder), state_(builder.state) {}

    TypeSlots read() {
        const Handles handles = read_handles(parser_);
        groups_ = read_groups(parser_, builder_);
        const std::size_t count = parser_.in.count();
        if (count > parser_.reading.options.limits.max_entities / page_slots)
            parser_.reading.expect_entities(count_entities(parser_.in, count));
        parser_.reading.afford(count, sizeof(Page));
        if (count != 0 && !fits_first_page()) parser_.first_page = 1;
        for (std::size_t number = 0; number < count; ++number) {
            read_page(static_cast<std::uint32_t>(number) + parser_.first_page);
            builder_.account();
        }
        state_.slot_table.free_pages.clear();

        // Nothing is taken until the handles are known to be sound, so that a refusal finds no
        // entity.
        std::vector<std::pair<Entity, Slot>> living;
        for (const Occupant& occupant : occupants_) {
            if (!is_component_id(occupant.entity))
                living.emplace_back(occupant.entity, occupant.slot);
        }
        install_handles(state_, handles, std::move(living));
        for (const Occupant& occupant : occupants_) {
            if (is_component_id(occupant.entity))
                state_.entities.issue_at(occupant.entity, occupant.slot);
        }
        occupy();
        for (const Column* column : state_.registry.columns) {
            if (column->role == Role::defined && !column->retired) slot_for(state_, column->id);
        }
        return std::move(type_slots_);
    }

private:
    struct Occupant {
        Entity entity;
        Slot slot;
        Group* host;
        Group* group;
    };

    Page& provide_page(std::uint32_t number) {
        SlotTable& slot_table = state_.slot_table;
        while (number >= slot_table.pages.size()) {
            // Adding a page to a long free list would take quadratic time.
            slot_table.free_pages.clear();
            slot_table.add_page();
        }
        return *slot_table.pages[number];
    }

    /// Whether the page that comes next in the file could be a world's first, which is short.
    [[nodiscard]] bool fits_first_page() const {
        ByteReader ahead = parser_.in;
        const std::uint32_t owner = ahead.u32();
        if (owner != shared_page) return owner == free_page;
        std::uint64_t end = 0;
        for (std::uint32_t left = ahead.below(page_slots + 1); left != 0; --left) {
            end += std::uint64_t{ahead.u32()} + 1;
            ahead.entity();
            ahead.u32();
        }
        return end <= first_page_slots;
    }

    void read_page(std::uint32_t number) {
        Page& page = provide_page(number);
        ByteReader& in = parser_.in;
        const std::uint32_t owner = in.below(first_listed_owner + groups_.size());
        if (owner == free_page) return;
        Group* host = owner == shared_page      ? &state_.slot_table.shared()
                      : owner == component_page ? &state_.slot_table.components()
                                                : groups_[owner - first_listed_owner];
        if (owner == shared_page) page.provide(page.members, 0U);
        host->open.reserve(host->page_count + ++pages_of_[host]);
        const std::uint32_t count = in.below(page_slots + 1);
        if (owner != component_page) parser_.reading.charge_entities(count);
        for (std::uint32_t i = 0, next = 0; i < count; ++i) {
            next += in.below(page_slots - next) + 1;
            const Slot slot = page.number * page_slots + next - 1;
            Entity entity = in.entity();
            Group* group = owner == shared_page ? groups_[in.below(groups_.size())] : host;
            if (owner == component_page) {
                SavedType* type = parser_.type_of(entity);
                if (type == nullptr) malformed("an entity is among the components");
                parser_.reading.charge(1, 128);
                type_slots_[slot] = type;
                if (type->column == nullptr) continue;
                entity = type->column->id;
                if (!placed_.insert(entity).second) {
                    refuse("it would load " + spell(state_, key_of(entity)) +
                           " twice. Check the aliases.");
                }
            } else if (is_component_id(entity)) {
                malformed("a component is among the entities");
            }
            occupants_.push_back({entity, slot, host, group});
        }
    }

    void occupy() noexcept {
        SlotTable& slot_table = state_.slot_table;
        for (const auto& [entity, slot, host, group] : occupants_) {
            Page& page = state_.page(slot);
            if (page.group == nullptr) {
                host->open.push_reserved(&page);
                host->owns_pages = true;
                ++host->page_count;
                page.group = host;
            }
            slot_table.occupy(page, *group, offset_of(slot) / 64, bit_of(slot), 1);
            builder_.settle(entity, slot);
        }
        for (Group* group : slot_table.groups) std::ranges::reverse(group->open);
        for (std::size_t number = slot_table.pages.size(); number-- > 0;) {
            if (slot_table.pages[number]->group == nullptr)
                slot_table.free_pages.push_reserved(slot_table.pages[number]);
        }
    }

    Parser& parser_;
    Builder& builder_;
    State& state_;
    std::vector<Group*> groups_;
    std::vector<Occupant> occupants_;
    std::unordered_map<const Group*, std::size_t> pages_of_;
    std::unordered_set<Entity> placed_;
    TypeSlots type_slots_;
};

}  // namespace

void write_placement(Writer& out, const Contents& contents) {
    // A file has no newborn, so from here on the world must not move one either.
    contents.state.fix_newborn();
    write_handles(out.body, handles_of(contents.state));
    const std::vector<std::uint32_t> positions = write_groups(out, contents);
    const Vector<Page*>& pages = contents.state.slot_table.pages;
    std::size_t count = pages.size();
    while (count != 0 && pages[count - 1]->count == 0) --count;
    out.first_page = implies_first_page(contents) ? 1 : 0;
    out.body.count(count - out.first_page);
    for (std::size_t number = out.first_page; number < count; ++number)
        write_page(out, contents, *pages[number], positions);
}

TypeSlots read_placement(Parser& parser, Builder& builder) {
    return PageReader{parser, builder}.read();
}

Slot read_slot(Parser& parser, const State& state, Slot after) {
    const Slot from = after == none ? parser.first_page * page_slots : after + 1;
    const Slot slot = from + parser.in.below(state.slot_table.pages.size() * page_slots - from);
    if (offset_of(slot) >= state.page(slot).capacity) malformed("an empty slot holds something");
    return slot;
}

}  // namespace weft::detail::io
