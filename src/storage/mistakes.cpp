#include "storage/mistakes.hpp"

namespace weft::detail {
namespace {

std::string fate_of(const Storage& storage, Entity entity) {
    if (!entity) return "which is the null handle";
    if (entity == any) return "which is the wildcard";
    Record record = storage.entities.record(entity.index());
    if (record.generation == 0 && storage.entities.is_packed()) {
        storage.entities.for_each_free([&](Entity last) {
            if (last.index() == entity.index()) record.generation = last.generation();
        });
    }
    if (record.generation < entity.generation() && storage.registry.find(entity) == nullptr) {
        return "which this world never issued";
    }
    if (record.slot >= slot_limit) return "which was destroyed";
    return "which was destroyed (its index now holds " +
           to_string(Entity{entity.index(), record.generation}) + ")";
}

std::string argument(const Call& call) {
    return call.key != nullptr ? "<" + spell(call.storage, *call.key) + ">()" : "()";
}

bool reads(const Call& call) {
    const std::string_view operation = call.operation;
    return operation.starts_with("get") || operation.starts_with("read");
}

}  // namespace

void Call::fail(ErrorCode code, const std::string& rest) const {
    std::string text = operation + argument(*this);
    if (entity) text += " on entity " + to_string(entity);
    storage.fail(code, text + rest);
}

void Call::fail_dead() const {
    const std::string remedy = reads(*this) ? "use find" + argument(*this) + " and test for null."
                                            : "test it with alive().";
    fail(ErrorCode::dead_entity, std::string{entity ? ", " : " on entity null, "} +
                                     fate_of(storage, entity) + ". If the entity can die first, " +
                                     remedy);
}

void Call::fail_dead(const char* role, Entity other) const {
    fail(ErrorCode::dead_entity, " names the " + std::string{role} + " " + to_string(other) + ", " +
                                     fate_of(storage, other) +
                                     ". If it can die first, test it with alive().");
}

void Call::fail_absent() const {
    const std::string remedy = reads(*this) ? "use find" + argument(*this) + " and test for null."
                                            : "test with has" + argument(*this) + " first.";
    fail(ErrorCode::absent, ", which does not have it. If it can be absent, " + remedy);
}

void Call::fail_locked() const {
    fail(ErrorCode::locked,
         " would change the world's structure inside spans(), a parallel loop or a system. Use "
         "each(), or queue the change in Commands.");
}

void Call::require_target() const {
    if (key->pair || !as_pattern(*key).pair) return;
    fail(ErrorCode::invalid_id,
         " names a relation without a target. Give the target too, after the entity.");
}

bool Call::skip_dead() const {
    if (storage.options.strict) fail_dead();
    return false;
}

bool Call::skip_absent() const {
    if (storage.options.strict) fail_absent();
    return false;
}

bool Call::skip_present() const {
    if (!storage.options.strict) return false;
    fail(ErrorCode::present, ", which already has it. In a strict world, test with has" +
                                 argument(*this) + " first, or use set().");
}

bool Call::skip_dying(Entity dying) const {
    if (!storage.options.strict) return false;
    fail(ErrorCode::being_destroyed, " came while " + to_string(dying) +
                                         " is being destroyed. In a strict world, test with "
                                         "being_destroyed() first.");
}

}  // namespace weft::detail
