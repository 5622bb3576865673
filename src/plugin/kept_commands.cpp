#include <weft/detail/reflect/binary.hpp>

#if WEFT_PLUGINS

#include "plugin/kept_commands.hpp"

#include <weft/commands.hpp>

#include "plugin/world_parts.hpp"
#include "schedule/raw_value.hpp"

namespace weft::detail {
namespace {

using KeptItem = KeptCommand::Item;

KeptCommand& kept_in(void* record) {
    return const_cast<KeptCommand&>(
        static_cast<const KeptCommand&>(*static_cast<ArenaRecord*>(record)->kind));
}

// A value that cannot be copied is moved out of the command.
Source source_in(KeptItem& item) {
    if (item.value == nullptr || item.home->type->copy != nullptr)
        return {nullptr, nullptr, item.value};
    static constexpr auto construct = [](void* to, void* from) {
        KeptItem& own = *static_cast<KeptItem*>(from);
        own.home->type->relocate(*own.home->type, to, std::exchange(own.value, nullptr));
    };
    const auto assign = [](void* to, void* from) {
        destroy_whole_value(*static_cast<KeptItem*>(from)->home->type, to);
        construct(to, from);
    };
    return {construct, assign, &item};
}

Entity spawn_kept(Storage& storage, KeptCommand& kept, Entity prefab) {
    std::vector<Part> parts;
    for (KeptItem& item : kept.items) parts.push_back({item.key, source_in(item)});
    if (kept.verb == Verb::instantiate) return instantiate(storage, prefab, parts, 1);
    if (kept.verb != Verb::spawn_n) return spawn(storage, parts, {.pool = kept.pool});
    spawn_many(storage, parts, nullptr, kept.count, nullptr);
    return {};
}

Entity apply_kept(World& world, Entity subject, Entity target, void* record) {
    KeptCommand& kept = kept_in(record);
    Storage& storage = Internals::storage(world);
    if (kept.verb >= Verb::spawn) return spawn_kept(storage, kept, subject);
    if (kept.verb == Verb::destroy) world.destroy(subject);
    if (kept.verb == Verb::clear) world.clear(subject);
    for (KeptItem& item : kept.items) {
        const Key key = kept.parties == Parties::pair ? item.key.to(target) : item.key;
        const auto lives = [&](Entity half) { return half == any || storage.alive(half); };
        if (!lives(key.first) || (key.pair && !lives(key.target))) continue;
        if (kept.verb == Verb::remove) {
            remove(storage, subject, key);
        } else if (kept.verb == Verb::add) {
            put(storage, "add", subject, key, Put::add, source_in(item));
        } else if (kept.verb == Verb::emplace) {
            put(storage, "emplace", subject, key, Put::emplace, source_in(item));
        } else {
            put(storage, "set", subject, key, Put::set, source_in(item));
        }
    }
    return {};
}

void destroy_kept(void* record) noexcept {
    const std::unique_ptr<KeptCommand> kept{&kept_in(record)};
    for (const KeptItem& item : kept->items) {
        if (item.value != nullptr) destroy_whole_value(*item.home->type, item.value);
    }
}

constexpr CommandForm kept_form{Verb::kept};

const CommandKind& kind_in(const ArenaRecord& record) {
    return static_cast<const CommandKind&>(*record.kind);
}

bool is_raw(const CommandKind& kind) { return kind.form->valued && kind.parties == Parties::id; }

const TypeInfo& carried_type(const Key& key) {
    return key.pair && key.type->size == 0 ? *key.target_type : *key.type;
}

bool can_be_kept(const CommandKind& kind) {
    return kind.form->verb != Verb::other &&
           std::all_of(kind.form->keys, kind.form->keys + kind.form->count, [&](const Key* key) {
               const TypeInfo& type = carried_type(*key);
               return !kind.form->valued || type.size == 0 || type.copy != nullptr ||
                      type.relocate != nullptr;
           });
}

// The values lie one after another, as the members of a struct do.
void read_typed_items(State& state, const CommandForm& form, std::byte* values, KeptCommand& kept) {
    std::size_t offset = 0;
    for (std::size_t i = 0; i < form.count; ++i) {
        const Key key = declare(state, *form.keys[i]);
        KeptItem& item = kept.items.emplace_back(KeptItem{key_of(key.id())});
        if (!form.valued) continue;
        offset = round_up(offset, form.extents[i].alignment);
        if (carried_type(key).size != 0) {
            item.home = value_column(state, key);
            item.value = values + offset;
        }
        offset += form.extents[i].size;
    }
}

std::unique_ptr<KeptCommand> read_command(State& state, Command& command) {
    const CommandKind& kind = kind_in(command);
    const CommandForm& form = *kind.form;
    if (form.verb == Verb::kept) return std::make_unique<KeptCommand>(kept_in(&command));
    auto kept = std::make_unique<KeptCommand>();
    static_cast<CommandKind&>(*kept) = {{destroy_kept, 0}, apply_kept, kind.parties,
                                        kind.adds,         nullptr,    &kept_form};
    kept->verb = form.verb;
    auto* payload = static_cast<std::byte*>(command.payload());
    if (kind.parties == Parties::id) {
        kept->parties = Parties::subject;
        KeptItem& item =
            kept->items.emplace_back(KeptItem{key_of(*reinterpret_cast<Id*>(payload))});
        if (form.valued && (item.value = reinterpret_cast<RawValue*>(payload)->value) != nullptr)
            item.home = state.registry.find(*reinterpret_cast<RawValue*>(payload)->type);
        return kept;
    }
    if (form.verb == Verb::spawn_in) {
        static_assert(sizeof(Pool) == sizeof(void*));
        std::memcpy(static_cast<void*>(&kept->pool), payload, sizeof(Pool));
    }
    if (form.verb == Verb::spawn_n) kept->count = *reinterpret_cast<std::size_t*>(payload);
    if (form.verb == Verb::spawn_in || form.verb == Verb::spawn_n) {
        std::size_t alignment = 1;
        for (std::size_t i = 0; i < form.count; ++i)
            alignment = std::max(alignment, form.extents[i].alignment);
        payload += round_up(sizeof(void*), alignment);
    }
    read_typed_items(state, form, payload, *kept);
    return kept;
}

}  // namespace

void settle_commands(State& state, const Library& leaving, PluginReport& report) {
    // A library that is closed without a call does this with its own copy of these functions.
    const bool can_keep = !leaving.holds(apply_kept);
    const auto must_apply = [&](const CommandBuffer* buffer) {
        for (ArenaRecord* record = buffer->arena.first(); record != nullptr;
             record = record->next) {
            const CommandKind& kind = kind_in(*record);
            const bool affected =
                leaving.holds(&kind) ||
                (is_raw(kind) && leaving.holds(static_cast<RawValue*>(record->payload())->type));
            if (affected && !(can_keep && can_be_kept(kind))) return true;
        }
        return false;
    };
    // Applying one buffer may fill or destroy another.
    for (;;) {
        const std::vector<CommandBuffer*> buffers = buffers_of(state);
        const auto due = std::ranges::find_if(buffers, must_apply);
        if (due == buffers.end()) return;
        report.note(
            "A buffer of commands was applied first, as it held a callback of the library.");
        require_unmoved((*due)->world, state);
        (*due)->apply();
    }
}

CommandChanges::CommandChanges(State& state, const Library& leaving)
    : state_(state), buffers_(buffers_of(state)) {
    for (CommandBuffer* buffer : buffers_) {
        for (ArenaRecord* record = buffer->arena.first(); record != nullptr;
             record = record->next) {
            const CommandKind& kind = kind_in(*record);
            const bool leaves = leaving.holds(&kind);
            // A typed command of the host's has the host's types, which do not change.
            if (!leaves && kind.form->verb != Verb::kept && !is_raw(kind)) continue;
            auto& command = static_cast<Command&>(*record);
            rewrites_.push_back({buffer, &command, read_command(state, command), leaves});
        }
    }
    std::erase_if(buffers_,
                  [](CommandBuffer* buffer) { return std::exchange(buffer->applying, true); });
}

void CommandChanges::forget_destroyed_buffers() noexcept {
    const auto is_gone = [&](const CommandBuffer* buffer) {
        const WeakWorld* tie = state_.weak_worlds;
        while (tie != nullptr && tie->object() != buffer) tie = tie->next();
        return tie == nullptr;
    };
    std::erase_if(buffers_, [&](const CommandBuffer* buffer) {
        if (!is_gone(buffer)) return false;
        std::erase_if(rewrites_, [&](const Rewrite& rewrite) { return rewrite.buffer == buffer; });
        return true;
    });
}

CommandChanges::~CommandChanges() {
    for (const Spare spare : made_) destroy_whole_value(*spare.type, spare.value);
    forget_destroyed_buffers();
    for (CommandBuffer* buffer : buffers_) buffer->applying = false;
}

bool CommandChanges::stage_item(Rewrite& rewrite, KeptItem& item, const TypeChange& change) {
    rewrite.needed = true;
    if (change.fate == TypeChange::Fate::kept) return true;
    if (item.value != nullptr) replaced_.push_back({change.from, item.value});
    const void* old = std::exchange(item.value, nullptr);
    item.home = nullptr;
    if (change.fate == TypeChange::Fate::lost) {
        item.key = {};
    } else if (old != nullptr && change.to->size != 0) {
        void* made = rewrite.buffer->arena.allocate(change.to->size, change.to->alignment);
        made_.push_back({change.to, made});
        Finally undo{[&] { made_.pop_back(); }};
        if (!change.make(made, old)) return false;
        undo.dismiss();
        item.home = change.column;
        item.value = made;
    }
    return true;
}

bool CommandChanges::stage(std::span<const TypeChange> changes) {
    forget_destroyed_buffers();
    for (Rewrite& rewrite : rewrites_) {
        for (KeptItem& item : rewrite.kept->items) {
            const auto change = std::ranges::find(changes, item.home, &TypeChange::column);
            if (change != changes.end() && !stage_item(rewrite, item, *change)) return false;
        }
        std::erase_if(rewrite.kept->items, [](const KeptItem& item) { return !item.key.first; });
    }
    return true;
}

void CommandChanges::commit() noexcept {
    for (Rewrite& rewrite : rewrites_) {
        if (!rewrite.needed) continue;
        KeptCommand& kept = *rewrite.kept.release();
        if (!kept.items.empty()) kept.relation = &kept.items[0].key;
        // With its one value lost, the command does nothing.
        if (kept.items.empty() && kept.parties != Parties::none) kept.parties = Parties::subject;
        if (kind_in(*rewrite.command).form->verb == Verb::kept) delete &kept_in(rewrite.command);
        rewrite.command->kind = &kept;
    }
    made_.swap(replaced_);
}

}  // namespace weft::detail

#endif
