#include "base/reals.hpp"
#include "io/save/format.hpp"
#include "io/type_list.hpp"
#include "mpi/checkpoint_format.hpp"

namespace weft::detail::mpi {
namespace {

void read_version(ByteReader& in) {
    const std::uint64_t version = in.number();
    if (version == checkpoint_version) return;
    io::refuse("it has checkpoint format " + std::to_string(version) +
               ", and this program reads format 1. Use a newer program.");
}

Entity read_handle(ByteReader& in) {
    const Entity entity = in.entity();
    if (!is_simulated(entity) || entity.generation() == 0) io::malformed("a handle is no entity's");
    return entity;
}

void append_handles(ByteReader& in, io::Reading& reading, std::vector<Entity>& handles) {
    const std::size_t count = in.count();
    reading.charge(count, io::bytes_per_entity);
    for (std::size_t i = 0; i < count; ++i) handles.push_back(read_handle(in));
}

// Every part's entities are staged before any is filled, as pairs lead from part to part.
class PartReader : Pinned {
public:
    PartReader(Bytes payload, io::Loader& loader, std::vector<Entity>& outsiders,
               PartExtras& extras)
        : loader_(loader),
          world_(loader.world),
          extras_(extras),
          parser_(read_roster(payload, outsiders), world_, loader.reading),
          in_(parser_.in) {}

    void stage() {
        std::vector<GroupView> groups;
        for (Kind& kind : kinds_) {
            std::vector<ColumnView> columns;
            for (const std::uint32_t position : kind.positions) {
                io::SavedType* type = parser_.type_of({first_component_index + position, 1});
                kind.types.push_back({type, column_of(*type)});
                columns.push_back(kind.types.back().column);
            }
            groups.push_back(loader_.group(columns));
            loader_.account();
        }
        for (std::size_t i = 0; i < entities.size(); ++i) {
            const std::uint32_t kind = kinds_of_[i];
            slots_.push_back(loader_.stage(groups[kind], kinds_[kind].members--, entities[i]));
            loader_.account();
        }
    }

    void fill() {
        for (std::size_t i = 0; i < entities.size(); ++i) {
            for (const SavedId& id : kinds_[kinds_of_[i]].types) read_value(id, slots_[i]);
        }
        for (std::size_t left = in_.count(); left != 0; --left) read_traits();
    }

    /// After every part's fill(), so that each relation has its traits.
    void finish() {
        for (std::size_t left = in_.count(); left != 0; --left) read_link();
        for (std::size_t left = in_.count(); left != 0; --left) read_resource();
        io::read_clocks(in_, loader_);
        for (std::size_t left = in_.count(); left != 0; --left) read_event();
        in_.expect_end();
    }

    std::vector<Entity> entities;

private:
    /// The column is null if the data has no place.
    struct SavedId {
        io::SavedType* type;
        ColumnView column;
    };
    struct Kind {
        std::vector<std::uint32_t> positions;
        std::vector<SavedId> types;
        std::size_t members = 0;
    };

    Bytes read_roster(Bytes payload, std::vector<Entity>& outsiders) {
        io::Reading& reading = loader_.reading;
        ByteReader in{payload};
        read_version(in);
        const std::size_t kinds = in.count();
        reading.charge(kinds, sizeof(Kind));
        kinds_.resize(kinds);
        for (Kind& kind : kinds_) {
            const std::size_t count = in.count();
            reading.charge(count, 2 * sizeof(SavedId));
            for (std::size_t i = 0; i < count; ++i) kind.positions.push_back(in.below(1U << 24U));
        }
        const std::size_t count = in.count();
        reading.charge_entities(count);
        for (std::size_t i = 0; i < count; ++i) {
            entities.push_back(read_handle(in));
            Kind& kind = kinds_[kinds_of_.emplace_back(in.below(kinds))];
            ++kind.members;
            // A tag takes no bytes, and still takes time.
            reading.charge(kind.positions.size(), 1);
        }
        append_handles(in, reading, outsiders);
        append_handles(in, reading, extras_.issued);
        return in.rest();
    }

    ColumnView column_of(io::SavedType& type) {
        if (!parser_.accepts(type)) return {};
        if (type.column == column_of_type(world_, type_info<Ghost>))
            io::malformed("it has a ghost");
        return type.column;
    }

    void read_value(const SavedId& id, Slot slot) {
        if (!id.column || slot == none) return parser_.skip_value(id.type);
        if (id.column.has(slot)) io::refuse_twice(world_, slot, id.column);
        loader_.load(id.column, slot,
                     [&](void* value) { parser_.value(in_, id.type, id.column, value); });
    }

    // `none` for a component that the program lacks.
    Slot slot_of(Entity saved) {
        if (io::SavedType* type = parser_.type_of(saved))
            return column_of(*type) ? loader_.slot_of(type->column.id()) : none;
        if (!world_.alive(saved)) io::malformed("it names an entity that it does not list");
        return world_.slot(saved);
    }

    SavedId id_from(Entity saved) {
        if (io::SavedType* type = parser_.type_of(saved)) return {type, column_of(*type)};
        slot_of(saved);
        return {nullptr, loader_.open(saved)};
    }

    void read_traits() {
        const ColumnView column = id_from(read_handle(in_)).column;
        loader_.set_traits(column, traits_from(in_.below(64)));
        loader_.account();
    }

    void read_link() {
        const Slot holder = slot_of(in_.entity());
        const SavedId first = id_from(in_.entity());
        const Entity saved_target = in_.entity();
        if (!saved_target) return read_value(first, holder);
        const Slot target = slot_of(saved_target);
        io::SavedType* saved = io::saved_home(first.type, parser_.type_of(saved_target));
        if (holder == none || target == none || !first.column) return parser_.skip_value(saved);
        if (const std::string problem = loader_.obstacle(first.column, holder, target);
            !problem.empty())
            io::refuse(problem + ".");
        const ColumnView home = world_.home(pair(first.column.id(), world_.handle(target)));
        loader_.load_link(first.column, holder, target, home,
                          [&](void* value) { parser_.value(in_, saved, home, value); });
    }

    void read_resource() {
        io::SavedType& type = parser_.type();
        if (!column_of(type)) return parser_.skip_value(&type);
        if (type.column.resource() != nullptr)
            io::refuse(quote(type.name) + " would be loaded twice. Check the aliases.");
        loader_.load_resource(type.column,
                              [&](void* value) { parser_.value(in_, &type, type.column, value); });
    }

    void read_event() {
        const Entity target = read_handle(in_);
        const bool is_to_emit = in_.flag();
        io::SavedType& type = parser_.type();
        if (!column_of(type)) return parser_.skip_value(&type);
        const TypeInfo& info = loader_.target().column(type.column.id()).type();
        if (type.column.is_defined() || (info.construct == nullptr && !info.trivial))
            io::refuse(quote(type.name) + " was saved as an event, which it can no longer be.");
        loader_.reading.charge(1, info.size + 2 * sizeof(PostedEvent));
        const std::shared_ptr<void> value = make_event(type.column);
        parser_.value(in_, &type, type.column, value.get());
        extras_.events.push_back({target, &info, value, is_to_emit});
    }

    io::Loader& loader_;
    WorldView world_;
    PartExtras& extras_;
    std::vector<Kind> kinds_;
    std::vector<std::uint32_t> kinds_of_;
    std::vector<Slot> slots_;
    io::Parser parser_;
    ByteReader& in_;
};

}  // namespace

PartExtras read_parts(std::span<const Bytes> payloads, const Handles& range, io::Loader& loader) {
    PartExtras extras;
    std::vector<Entity> outsiders;
    std::deque<PartReader> parts;
    for (const Bytes payload : payloads)
        parts.emplace_back(payload, loader, outsiders, extras).stage();
    extras.common = parts.front().entities;

    std::unordered_set<Entity> missing{outsiders.begin(), outsiders.end()};
    for (std::size_t i = 0; i < parts.size() && !missing.empty(); ++i) {
        for (const Entity entity : parts[i].entities) missing.erase(entity);
    }
    outsiders.assign(missing.begin(), missing.end());
    std::ranges::sort(outsiders);
    std::vector<Slot> stubs;
    for (const Entity entity : outsiders)
        stubs.push_back(loader.stage(loader.group({}), outsiders.size() - stubs.size(), entity));

    loader.create(range);
    const ColumnView ghosts = column_of_type(loader.world, type_info<Ghost>);
    for (const Slot slot : stubs) loader.load(ghosts, slot, [](void* /*value*/) {});
    for (PartReader& part : parts) part.fill();
    for (PartReader& part : parts) part.finish();
    return extras;
}

Manifest Manifest::read(Bytes payload) {
    ByteReader in{payload};
    read_version(in);
    Manifest manifest;
    manifest.serial = in.number();
    manifest.dimensions = in.flag() ? 3 : 2;
    for (std::size_t d = 0; d < manifest.dimensions; ++d) {
        manifest.bounds.min[d] = in.fixed<double>();
        manifest.bounds.max[d] = in.fixed<double>();
    }
    manifest.common = in.fixed<std::uint64_t>();
    for (std::size_t left = in.count(); left != 0; --left) {
        manifest.cuts.push_back({in.below(manifest.dimensions), in.fixed<double>()});
        if (!is_finite(manifest.cuts.back().at)) io::malformed("a border is nowhere");
        std::vector<std::uint64_t>& hashes = manifest.parts.emplace_back();
        for (std::size_t rest = in.count(); rest != 0; --rest)
            hashes.push_back(in.fixed<std::uint64_t>());
    }
    in.expect_end();
    return manifest;
}

}  // namespace weft::detail::mpi
