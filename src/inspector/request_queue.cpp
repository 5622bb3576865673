#include "inspector/request_queue.hpp"

#include <algorithm>

namespace weft::detail::inspector {

Reply RequestQueue::submit(Request request) {
    std::unique_lock lock{mutex_};
    if (waiting_.size() == max_waiting) {
        return {429, "Too many requests are waiting for the program. Try again shortly."};
    }
    waiting_.push_back(&request);
    changed_.wait_for(lock, patience, [&] { return request.reply || closed_; });
    if (std::erase(waiting_, &request) != 0) {
        return {503, closed_
                         ? "The inspector is stopping."
                         : "The program has not called Inspector::serve() for 2 seconds, so "
                           "nothing was done. It may be loading, or stopped in a debugger. If not, "
                           "make it call serve() in every frame, also while that returns false."};
    }
    // Once taken, the request is in use until it is finished.
    changed_.wait(lock, [&] { return request.reply.has_value(); });
    lock.unlock();
    return request.reply->later ? request.reply->later() : std::move(*request.reply);
}

Request* RequestQueue::take() {
    const std::lock_guard lock{mutex_};
    // After the whole process was stopped, this thread may run before one whose patience is over.
    const auto found = std::ranges::find_if(waiting_, [](const Request* waiting) {
        return SteadyClock::now() - waiting->received < patience;
    });
    if (found == waiting_.end()) return nullptr;
    Request* request = *found;
    waiting_.erase(found);
    return request;
}

void RequestQueue::finish(Request& request, Reply reply) {
    const std::lock_guard lock{mutex_};
    request.reply = std::move(reply);
    changed_.notify_all();
}

void RequestQueue::close() {
    const std::lock_guard lock{mutex_};
    closed_ = true;
    changed_.notify_all();
}

}  // namespace weft::detail::inspector
