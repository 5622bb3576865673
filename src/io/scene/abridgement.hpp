#pragma once

// What a scene leaves out of a linked instance, because a reader gets it from the prefab.

#include <functional>
#include <map>
#include <unordered_map>

#include "doors/view_prefabs.hpp"
#include "io/contents.hpp"
#include "io/value/json.hpp"

namespace weft::detail::io {

class Abridgement : Pinned {
public:
    /// The root or a part of an instance that is written as its overrides.
    struct Entry {
        Slot original = none;
        bool is_root = false;
        /// What it is to say that it holds; and what it lacks, as it would hold it.
        std::vector<IdView> own;
        std::vector<Id> removed;
        /// From each id that it has from its original, to that of the original.
        std::map<Id, IdView> originals;
        /// The original's children of which it has no copy.
        std::vector<Entity> removed_children;
        /// From the handles of the prefab's tree to the instance's, or to null.
        std::shared_ptr<const std::unordered_map<Entity, Entity>> copies;
    };

    /// `is_written` tells the slots that the file holds.
    Abridgement(const Contents& contents, std::function<bool(Slot)> is_written);

    /// None for an entity that is written in full. Ask once for each, and for a root before its
    /// parts.
    std::optional<Entry> take(Slot slot);
    /// Appends the fields of one of an entry's own ids that differ from its original's.
    void write_difference(std::string& out, const Entry& entry, const IdView& id,
                          const ReferenceWriter& reference) const;

private:
    void abridge(const std::vector<CopiedNode>& nodes);
    /// False if a reader would link its pairs in another order.
    bool compare(Entry& entry, Slot copy);
    [[nodiscard]] bool is_copied(const IdView& id, bool of_root) const;

    const Contents& contents_;
    WorldView world_;
    std::function<bool(Slot)> is_written_;
    InstanceOutlines outlines_;
    IdList ids_;
    std::unordered_map<Slot, Entry> entries_;
};

}  // namespace weft::detail::io
