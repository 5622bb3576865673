#include "mpi/halo.hpp"

namespace weft::detail::mpi {

void Halo::refresh(const Site& site, const Regions& regions, Packer& packer,
                   const std::vector<Placed>& roots, Mail& mail) {
    ++refreshes_;
    std::vector<int> viewers;
    std::vector<Slot> family;
    for (const Placed& root : roots) {
        regions.list_viewers(root.at, viewers);
        if (viewers.empty() || !site.owns(root.entity)) continue;
        family.clear();
        site.list_family(site.view.slot(root.entity), family);
        for (const Slot slot : family)
            show(site.view.handle(slot), packer.ghost(slot, slot == family.front()), viewers, mail);
    }
    std::erase_if(shown_, [&](const auto& entry) {
        if (entry.second.refresh == refreshes_) return false;
        for (const int rank : entry.second.viewers)
            begin_entry(mail, rank, Topic::ghost_gone, entry.first);
        return true;
    });
}

void Halo::show(Entity entity, Bytes facts, const std::vector<int>& viewers, Mail& mail) {
    Shown& shown = shown_[entity];
    shown.refresh = refreshes_;
    changes_.clear();
    if (!shown.viewers.empty()) write_changes(changes_, shown.facts, facts);
    for (const int rank : viewers) {
        if (!std::ranges::binary_search(shown.viewers, rank)) {
            begin_entry(mail, rank, Topic::ghost, entity).text(io::as_text(facts));
        } else if (changes_.size() != 0) {
            begin_entry(mail, rank, Topic::ghost_changes, entity)
                .text(io::as_text(changes_.bytes()));
        }
    }
    for (const int rank : shown.viewers) {
        if (!std::ranges::binary_search(viewers, rank))
            begin_entry(mail, rank, Topic::ghost_gone, entity);
    }
    shown.viewers = viewers;
    shown.facts.assign(facts.begin(), facts.end());
}

}  // namespace weft::detail::mpi
