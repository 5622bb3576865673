#include "schedule/blame.hpp"

#include <exception>

#include "mutation/state.hpp"

namespace weft::detail {

#if WEFT_EXCEPTIONS
void rethrow_named(const Storage& storage, const char* culprit, const Text& name) {
    std::string message = culprit + name.quoted() + " failed";
    try {
        throw;
    } catch (const Error& error) {
        message += std::string{": "} + error.what();
        if (error.code() == ErrorCode::locked && state_of(storage).dispatch.outbox != nullptr) {
            message +=
                " A system with an Inbox or an Outbox counts as a loop, since they point into the "
                "world. Restore, load or compact from it with Commands::run().";
        }
    } catch (const std::exception& error) {
        message += std::string{": "} + error.what();
    } catch (...) {
        message += ", with an exception that is not a std::exception.";
    }
    const ErrorPolicy& policy = storage.heap.errors;
    if (!policy.throws) storage.fail(ErrorCode::system_failed, std::move(message));
    const Error error{ErrorCode::system_failed, std::move(message)};
    if (policy.handler != nullptr) policy.handler(error);
    std::throw_with_nested(error);
}
#endif

}  // namespace weft::detail
