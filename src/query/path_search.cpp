// Finds an entity by its path. A world with few names is scanned; one with more gets a NameIndex at
// its first lookup.

#include <mutex>

#include <weft/detail/query/lookups.hpp>

#include "query/contents.hpp"
#include "query/matcher.hpp"
#include "query/name_index.hpp"
#include "query/names.hpp"
#include "relations/tree.hpp"

namespace weft::detail {
namespace {

constexpr std::size_t most_names_scanned = 16;

bool has_few_names(const Column& names) {
    return names.block_count <= most_names_scanned && names.count() <= most_names_scanned;
}

template <class Visit> void for_each_step(std::string_view path, Visit visit) {
    for (std::size_t slash = 0; slash != std::string_view::npos; path.remove_prefix(slash + 1)) {
        slash = path.find('/');
        visit(path.substr(0, slash));
    }
}

/// One reading of a path, from below `top`.
class PathSearch {
public:
    PathSearch(Matcher& world, std::string_view path, Slot top, Among among)
        : world_(world), path_(path), top_(top), among_(among) {}

    Entity scan() {
        const Column& names = *world_.registry.name;
        for (Slot slot = names.next_holder(0); slot != none; slot = names.next_holder(slot + 1))
            consider(slot);
        consider(spelt_out(path_.substr(path_.rfind('/') + 1)));
        return found_;
    }

    Entity search(const NameIndex& index) {
        std::uint64_t code = 0;
        bool by_steps = top_ != none;
        for_each_step(path_, [&](std::string_view step) {
            code = NameIndex::path_code(code, step);
            by_steps |= spelt_out(step) != none;
        });
        if (by_steps) return descend(index.by_step);
        if (among_ == Among::all) consider_lowest(index.by_path, code);
        if (!world_.registry.prefab->empty()) consider_lowest(index.by_path, code + 1);
        return found_;
    }

private:
    Entity descend(const CodeTable& table) {
        EntityList parents{world_};
        parents.push_back(top_ != none ? world_.handle(top_) : Entity{});
        for_each_step(path_, [&](std::string_view step) {
            const Slot unnamed = spelt_out(step);
            if (step.data() + step.size() == path_.data() + path_.size()) {
                for (const Entity parent : parents)
                    consider_lowest(table, NameIndex::step_code(parent, step));
                return consider(unnamed);
            }
            EntityList children{world_};
            for (const Entity parent : parents) {
                table.for_each(NameIndex::step_code(parent, step),
                               [&](Entity child, Slot /*slot*/) { children.push_back(child); });
            }
            if (unnamed != none && name_at(world_, unnamed) == nullptr)
                children.push_back(world_.handle(unnamed));
            parents = std::move(children);
        });
        return found_;
    }

    /// The slot of the entity whose handle the step is, or `none`.
    [[nodiscard]] Slot spelt_out(std::string_view step) const {
        if (step.empty() || step[0] < '0' || step[0] > '9') return none;
        return world_.entities.find(parse_handle(step).value_or(Entity{}));
    }

    void consider_lowest(const CodeTable& table, std::uint64_t code) {
        const Slot lowest = table.lowest_slot(code);
        if (lowest == none || consider(lowest, table.entity_at(lowest))) return;
        table.for_each(code, [&](Entity /*entity*/, Slot slot) { consider(slot); });
    }
    void consider(Slot slot) {
        if (slot != none) consider(slot, world_.handle(slot));
    }
    /// False if the candidate is not at the path.
    bool consider(Slot slot, Entity candidate) {
        if (slot == none || !candidate) return false;
        if (found_ && found_ < candidate) return true;
        if (!ends_at(slot) || !is_wanted(slot)) return false;
        found_ = candidate;
        return true;
    }

    [[nodiscard]] bool ends_at(Slot slot) const {
        for (std::string_view rest = path_; slot != none && slot != top_;) {
            const std::size_t slash = rest.rfind('/');
            const std::string_view step = rest.substr(slash + 1);
            const std::string* name = name_at(world_, slot);
            if (name != nullptr ? *name != step : parse_handle(step) != world_.handle(slot))
                return false;
            slot = parent_of(world_, slot);
            if (slash == std::string_view::npos) return slot == top_;
            rest = rest.substr(0, slash);
        }
        return false;
    }

    [[nodiscard]] bool is_wanted(Slot slot) const {
        return among_ == Among::all || world_.registry.prefab->has(slot) ||
               is_in_prefab(world_, slot);
    }

    Matcher& world_;
    std::string_view path_;
    Slot top_;
    Among among_;
    Entity found_;
};

/// One reading of a path for find_path_holder().
class HolderSearch {
public:
    HolderSearch(Matcher& world, std::string_view path, bool among_prefabs)
        : world_(world), path_(path), among_prefabs_(among_prefabs) {}

    PathHolder scan() {
        const Column& names = *world_.registry.name;
        for (Slot slot = names.next_holder(0); slot != none && !is_second(slot);)
            slot = names.next_holder(slot + 1);
        return found_;
    }

    PathHolder search(const NameIndex& index) {
        std::uint64_t code = 0;
        for_each_step(path_,
                      [&](std::string_view step) { code = NameIndex::path_code(code, step); });
        index.by_path.search(code + (among_prefabs_ ? 1 : 0),
                             [&](Slot slot) { return is_second(slot); });
        return found_;
    }

private:
    /// Counts a candidate, and says whether the path has turned out to be ambiguous.
    bool is_second(Slot slot) {
        const bool in_prefab = world_.registry.prefab->has(slot) || is_in_prefab(world_, slot);
        const Entity entity = world_.handle(slot);
        if (in_prefab != among_prefabs_ || !entity || !is_simulated(entity) || !has_path(slot))
            return false;
        found_ = found_.entity ? PathHolder{{}, true} : PathHolder{entity};
        return found_.several;
    }

    [[nodiscard]] bool has_path(Slot slot) const {
        for (std::string_view rest = path_; slot != none;) {
            const std::size_t slash = rest.rfind('/');
            const std::string* name = name_at(world_, slot);
            if (name == nullptr || *name != rest.substr(slash + 1)) return false;
            slot = parent_of(world_, slot);
            if (slash == std::string_view::npos) return slot == none;
            rest = rest.substr(0, slash);
        }
        return false;
    }

    Matcher& world_;
    std::string_view path_;
    bool among_prefabs_;
    PathHolder found_;
};

template <class Search> auto run_search(Matcher& world, Search search) {
    {
        world.names_lock.lock_shared();
        const Finally unlock{[&] { world.names_lock.unlock_shared(); }};
        const NameIndex* index = world.names;
        if (index == nullptr && has_few_names(*world.registry.name)) return search.scan();
        if (index != nullptr && atomic_read(index->tracker.stale) == 0)
            return search.search(*index);
    }
    const std::lock_guard guard{world.names_lock};
    if (world.names == nullptr) atomic_write(world.names, world.heap.make<NameIndex>(world));
    world.names->refresh();
    return search.search(*world.names);
}

Entity find_path(Matcher& world, std::string_view path, Slot top, Among among) {
    return run_search(world, PathSearch{world, path, top, among});
}

bool has_spare_slash(std::string_view path) {
    return path.starts_with('/') || path.ends_with('/') ||
           path.find("//") != std::string_view::npos;
}

std::string without_spare_slashes(std::string_view path) {
    std::string tidy;
    for (const char c : path) {
        if (c != '/' || (!tidy.empty() && tidy.back() != '/')) tidy += c;
    }
    if (tidy.ends_with('/')) tidy.pop_back();
    return tidy;
}

}  // namespace

Entity look_up(const Storage& storage, std::string_view path, const Entity* root, Among among) {
    const Slot top = root != nullptr ? storage.entities.find(*root) : none;
    if (path.empty() || (root != nullptr && top == none)) return {};
    Matcher& world = matcher_of(const_cast<Storage&>(storage));
    // As written first, since an empty step may be an empty Name.
    const Entity found = find_path(world, path, top, among);
    if (found || !has_spare_slash(path)) return found;
    const std::string tidy = without_spare_slashes(path);
    return tidy.empty() ? Entity{} : find_path(world, tidy, top, among);
}

PathHolder find_path_holder(const Storage& storage, std::string_view path, bool among_prefabs) {
    Matcher& world = matcher_of(const_cast<Storage&>(storage));
    return run_search(world, HolderSearch{world, path, among_prefabs});
}

void expect_renaming(Storage& storage, Entity entity) {
    Matcher& world = matcher_of(storage);
    const Slot slot = storage.entities.find(entity);
    if (atomic_read(world.names) == nullptr || slot == none) return;
    const std::lock_guard guard{world.names_lock};
    world.names->tracker.mark(page_of(slot), offset_of(slot) / 64, bit_of(slot));
}

Matcher::~Matcher() { heap.destroy(names); }

}  // namespace weft::detail
