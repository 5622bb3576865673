#pragma once

// A typed command is applied by code of the binary that recorded it. One that must outlast that
// code is given a kind of its own, which says the same in ids and described values.

#include <memory>

#include <weft/detail/schedule/command_buffer.hpp>

#include "plugin/library.hpp"
#include "plugin/type_change.hpp"

namespace weft::detail {

/// Its record's payload is the record itself, through which its functions find it.
struct KeptCommand : CommandKind {
    struct Item {
        /// By ids alone.
        Key key;
        /// The column whose type the value has. Both are null if it carries none.
        Column* home = nullptr;
        /// In the buffer's memory.
        void* value = nullptr;
    };

    Verb verb = Verb::other;
    std::vector<Item> items;
    Group* pool = nullptr;
    std::size_t count = 1;
};

/// Applies each buffer that has one of the library's commands which cannot be kept, and makes the
/// types of the others known to the world.
void settle_commands(State& state, const Library& leaving, PluginReport& report);

/// Rewrites the pending commands that a library recorded, and those whose values change types.
class CommandChanges : Pinned {
public:
    /// Reads the commands, while the world still knows their types. Until it is destroyed, no
    /// buffer can be applied.
    CommandChanges(State& state, const Library& leaving);
    /// Destroys the values that are in no command: the new ones, or after commit() the old.
    ~CommandChanges();

    template <class Visit> void for_each_value(const Column& home, Visit visit) const {
        for (const Rewrite& rewrite : rewrites_) {
            for (const KeptCommand::Item& item : rewrite.kept->items) {
                if (item.home == &home) visit(item.value);
            }
        }
    }
    /// False after a refusal.
    [[nodiscard]] bool stage(std::span<const TypeChange> changes);
    void commit() noexcept;

private:
    struct Rewrite {
        CommandBuffer* buffer;
        Command* command;
        std::unique_ptr<KeptCommand> kept;
        bool needed;
    };
    struct Spare {
        const TypeInfo* type;
        void* value;
    };
    void forget_destroyed_buffers() noexcept;
    bool stage_item(Rewrite& rewrite, KeptCommand::Item& item, const TypeChange& change);

    State& state_;
    std::vector<CommandBuffer*> buffers_;
    std::vector<Rewrite> rewrites_;
    std::vector<Spare> made_;
    std::vector<Spare> replaced_;
};

}  // namespace weft::detail
