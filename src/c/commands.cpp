#include "c/commands.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "doors/builder_live.hpp"

using namespace weft;
using namespace weft::c;

namespace {

/// The ids of an entity to come, and copies of its values. It is spawned in one go, so that no
/// listener sees it half made and it lies beside others of its kind.
class Recorded {
public:
    explicit Recorded(WorldView world) : world_(world), parts_(world.heap()) {}
    Recorded(Recorded&&) noexcept = default;
    ~Recorded() {
        for (auto& part : parts_) part.value.destroy(parts_.heap());
    }

    void add(Id id, const void* value) {
        parts_.reserve(parts_.size() + 1);
        parts_.push_reserved({id, value != nullptr ? detail::LooseValue::make(world_, id, value)
                                                   : detail::LooseValue{}});
    }

    void add_all(const weft_id* ids, const void* const* values, std::size_t id_count) {
        array(ids, id_count, "ids");
        for (std::size_t i = 0; i < id_count; ++i)
            add(from_c(ids[i]), values != nullptr ? values[i] : nullptr);
    }

    /// Whether a target has died that the entity would have died with.
    [[nodiscard]] bool is_doomed(const World& world) const {
        return std::ranges::any_of(parts_, [&](const IdAndValue& part) {
            const Entity target = part.id.target();
            if (!target || target == any || !world.alive(part.id.relation()) ||
                (world.alive(target) && !world.being_destroyed(target)))
                return false;
            const detail::ColumnView relation = world_.column(part.id.relation());
            return relation && relation.traits().on_target_destroyed == Cleanup::destroy;
        });
    }

    void spawn(World& world, std::size_t count, Entity* out,
               const detail::EntityBuilder::Origin& origin) const {
        const auto has_died = [&](Entity half) {
            return half && half != any && !world.alive(half);
        };
        detail::EntityBuilder living{world};
        for (const auto& [id, value] : parts_) {
            if (!has_died(id.is_pair() ? id.relation() : id.entity()) && !has_died(id.target()))
                living.add(id, {nullptr, nullptr, value.data});
        }
        living.commit(count, out, origin);
    }

private:
    struct IdAndValue {
        Id id;
        detail::LooseValue value;
    };
    WorldView world_;
    detail::Vector<IdAndValue> parts_;
};

/// A weft_spawn_n(), with copies of all that it points at.
class RecordedBatch {
public:
    using Then = weft_status (*)(void*, weft_entity);

    RecordedBatch(WorldView world, const weft_spawn_desc& desc, std::size_t count, Then then,
                  Context context, bool linked)
        : kind_(world),
          entities_(world.heap()),
          pool_(world.heap()),
          count_(count),
          chosen_(desc.handles != nullptr),
          linked_(linked),
          then_(then),
          context_(std::move(context)) {
        require_one_origin(desc, linked);
        if (count > detail::first_component_index)
            refuse_argument("`count` is more than a world can hold. Spawn fewer.");
        kind_.add_all(desc.ids, desc.values, desc.id_count);
        for (std::size_t i = 0; chosen_ && i < count; ++i)
            entities_.push_back(from_c(desc.handles[i]));
        if (desc.pool != nullptr) pool_.assign(desc.pool, std::strlen(desc.pool) + 1);
        if (desc.prefab != nullptr) prefab_ = from_c(*desc.prefab);
    }

    void operator()(World& world) {
        if (kind_.is_doomed(world) || (prefab_ && !world.alive(*prefab_))) return;
        if (then_ != nullptr) entities_.resize(count_);
        kind_.spawn(world, count_, entities_.data(),
                    {chosen_ ? entities_.data() : nullptr, pool_.data(),
                     prefab_ ? &*prefab_ : nullptr, linked_});
        for (const Entity entity : entities_) {
            if (then_ != nullptr && world.alive(entity))
                call_back(world, then_, context_.get(), to_c(entity));
        }
    }

private:
    Recorded kind_;
    /// The handles chosen, and later those made. Empty if nothing needs them.
    detail::Vector<Entity> entities_;
    detail::Vector<char> pool_;
    std::optional<Entity> prefab_;
    std::size_t count_;
    bool chosen_;
    bool linked_;
    Then then_;
    Context context_;
};

Commands& buffer_of(weft_commands* commands) { return required(commands, "commands")->buffer; }

void record_batch(weft_commands* commands, const weft_spawn_desc* desc, std::size_t count,
                  RecordedBatch::Then then, Context context, bool linked) {
    Commands& buffer = buffer_of(commands);
    buffer.run(RecordedBatch{commands->world, read_struct(desc, "desc"), count, then,
                             std::move(context), linked});
}

}  // namespace

weft_status weft_commands_add(weft_commands* commands, weft_entity entity, weft_id id) {
    return guarded(__func__, [&] { buffer_of(commands).add(from_c(entity), from_c(id)); });
}

weft_status weft_commands_set(weft_commands* commands, weft_entity entity, weft_id id,
                              const void* value) {
    return guarded(__func__,
                   [&] { buffer_of(commands).set_raw(from_c(entity), from_c(id), value); });
}

weft_status weft_commands_remove(weft_commands* commands, weft_entity entity, weft_id id) {
    return guarded(__func__, [&] { buffer_of(commands).remove(from_c(entity), from_c(id)); });
}

weft_status weft_commands_destroy_entity(weft_commands* commands, weft_entity entity) {
    return guarded(__func__, [&] { buffer_of(commands).destroy(from_c(entity)); });
}

weft_status weft_commands_spawn(weft_commands* commands, const weft_id* ids,
                                const void* const* values, size_t id_count,
                                weft_status (*then)(void* context, weft_entity entity),
                                void* context, weft_release_fn release) {
    return guarded(__func__, [&] {
        Context owned{context, release};
        Commands& buffer = buffer_of(commands);
        Recorded newborn{commands->world};
        newborn.add_all(ids, values, id_count);
        buffer.run(
            [newborn = std::move(newborn), then, owned = std::move(owned)](World& world) mutable {
                Entity entity;
                newborn.spawn(world, 1, &entity, {});
                if (then != nullptr) call_back(world, then, owned.get(), to_c(entity));
            });
    });
}

weft_status weft_commands_spawn_n(weft_commands* commands, const weft_spawn_desc* desc,
                                  size_t count,
                                  weft_status (*then)(void* context, weft_entity entity),
                                  void* context, weft_release_fn release) {
    return guarded(__func__,
                   [&] { record_batch(commands, desc, count, then, {context, release}, false); });
}

weft_status weft_commands_spawn_linked(weft_commands* commands, const weft_spawn_desc* desc,
                                       size_t count,
                                       weft_status (*then)(void* context, weft_entity entity),
                                       void* context, weft_release_fn release) {
    return guarded(__func__,
                   [&] { record_batch(commands, desc, count, then, {context, release}, true); });
}

weft_status weft_commands_run(weft_commands* commands, weft_status (*run)(void* context),
                              void* context, weft_release_fn release) {
    return guarded(__func__, [&] {
        Context owned{context, release};
        required(run, "run");
        buffer_of(commands).run(
            [run, owned = std::move(owned)](World& world) { call_back(world, run, owned.get()); });
    });
}
