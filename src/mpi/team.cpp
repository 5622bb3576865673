#include "mpi/team.hpp"

#include <chrono>
#include <cstdio>
#include <deque>
#include <thread>

namespace weft::detail::mpi {
namespace {

constexpr Signals failed = Signals{1} << 63U;

// MPI's own waits spin, which starves the ranks that have work wherever they share a core. This
// sleeps for a small part of the time that it has waited, so it is never late by much.
class Patience {
public:
    void pause() const {
        using namespace std::chrono_literals;
        const auto waited = std::chrono::steady_clock::now() - start_;
        if (waited < 20us) return;
        std::this_thread::sleep_for(
            std::min<std::chrono::steady_clock::duration>(waited / 16, 1ms));
    }
    void reset() { start_ = std::chrono::steady_clock::now(); }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// A test moves MPI's work on by one stage, and several may be ready.
bool has_finished(MPI_Request& request) {
    int done = 0;
    for (int tries = 0; tries < 4 && done == 0; ++tries)
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    return done != 0;
}

void await(MPI_Request& request) {
    for (const Patience patience; !has_finished(request);) patience.pause();
}

// Drops the requests that are complete, and returns whether there were any.
bool drop_finished(std::vector<MPI_Request>& requests) {
    return std::erase_if(requests, [](MPI_Request request) { return has_finished(request); }) != 0;
}

template <class Visit> void for_each_piece_of(Buffer& bytes, Visit visit) {
    for (std::size_t at = 0; at < bytes.size(); at += Team::piece_bytes)
        visit(&bytes[at], static_cast<int>(std::min(Team::piece_bytes, bytes.size() - at)));
}

Buffer joined(std::deque<Buffer>& pieces) {
    if (pieces.size() == 1) return std::move(pieces.front());
    Buffer whole;
    whole.reserve((pieces.size() - 1) * Team::piece_bytes + pieces.back().size());
    for (; !pieces.empty(); pieces.pop_front())
        whole.insert(whole.end(), pieces.front().begin(), pieces.front().end());
    return whole;
}

}  // namespace

Team::Team(Communicator communicator) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm_idup(communicator, &communicator_, &request);
    await(request);
    MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(communicator_, &rank_);
    MPI_Comm_size(communicator_, &size_);
}

Team::~Team() {
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (finalized == 0) MPI_Comm_free(&communicator_);
}

void Team::note_failure() {
    if (failure_) return;
    try {
        throw;
    } catch (const Failure& failure) {
        failure_ = failure;
    } catch (const io::Refusal& refusal) {
        failure_ = {ErrorCode::unsupported, refusal.message};
    } catch (const Error& error) {
        failure_ = {error.code(), error.what()};
    } catch (const std::bad_alloc&) {
        failure_ = {ErrorCode::out_of_memory, "memory ran out. Free some and try again."};
    } catch (const std::exception& error) {
        failure_ = {ErrorCode::system_failed, std::string{"a callback threw: "} + error.what()};
    } catch (...) {
        failure_ = {ErrorCode::system_failed, "a callback threw an exception."};
    }
}

Signals Team::with_failure(Signals signals) const { return failure_ ? signals | failed : signals; }

Signals Team::unless_failed(Signals signals) {
    if ((signals & failed) == 0) return signals;
    const auto first =
        static_cast<int>(combined<std::int64_t>(Fold::least, failure_ ? rank_ : size_));
    ByteWriter out;
    if (const std::optional<Failure> own = std::exchange(failure_, std::nullopt)) {
        out.fixed(own->code);
        out.text(own->message);
    }
    Buffer bytes = std::move(out).take();
    broadcast(bytes, first);
    ByteReader in{bytes};
    const auto code = in.fixed<ErrorCode>();
    mistake(code, "on rank " + std::to_string(first) + ", " + std::string{in.text()});
}

Signals Team::agree(Signals signals) {
    signals = with_failure(signals);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &signals, 1, MPI_UINT64_T, MPI_BOR, communicator_, &request);
    await(request);
    return unless_failed(signals);
}

// A synchronous send is complete once it is being received. A rank joins the reduction when all of
// its own are, so when that ends, no message is left to find.
Signals Team::swap(std::map<int, Buffer> outgoing, std::map<int, Buffer>& incoming,
                   Signals signals) {
    if (failure_) outgoing.clear();
    signals = with_failure(signals);
    tag_ ^= 1;
    std::vector<MPI_Request> sends;
    for (auto& entry : outgoing) {
        for_each_piece_of(entry.second, [&](const std::byte* piece, int size) {
            MPI_Issend(piece, size, MPI_BYTE, entry.first, tag_, communicator_,
                       &sends.emplace_back());
        });
        ++messages_sent;
        bytes_sent += entry.second.size();
    }

    std::map<int, std::deque<Buffer>> pieces;
    std::vector<MPI_Request> receipts;
    const auto start_receipt = [&] {
        int found = 0;
        MPI_Message message = MPI_MESSAGE_NULL;
        MPI_Status status{};
        MPI_Improbe(MPI_ANY_SOURCE, tag_, communicator_, &found, &message, &status);
        if (found == 0) return false;
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        Buffer& piece = pieces[status.MPI_SOURCE].emplace_back(static_cast<std::size_t>(size));
        MPI_Imrecv(piece.data(), size, MPI_BYTE, &message, &receipts.emplace_back());
        return true;
    };
    std::optional<MPI_Request> reduction;
    for (Patience patience; !reduction || !has_finished(*reduction) || !receipts.empty();) {
        bool progressed = start_receipt();
        progressed |= drop_finished(receipts);
        progressed |= drop_finished(sends);
        if (sends.empty() && !reduction) {
            outgoing.clear();
            MPI_Iallreduce(MPI_IN_PLACE, &signals, 1, MPI_UINT64_T, MPI_BOR, communicator_,
                           &reduction.emplace());
            progressed = true;
        }
        progressed ? patience.reset() : patience.pause();
    }
    for (auto& [source, list] : pieces) incoming[source] = joined(list);
    return unless_failed(signals);
}

template <class T> void Team::combine(Fold how, std::span<T> values) {
    MPI_Datatype type = std::is_floating_point_v<T> ? MPI_DOUBLE
                        : std::is_signed_v<T>       ? MPI_INT64_T
                                                    : MPI_UINT64_T;
    MPI_Op operation = how == Fold::sum ? MPI_SUM : how == Fold::least ? MPI_MIN : MPI_MAX;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), type, operation,
                   communicator_, &request);
    await(request);
}
template void Team::combine(Fold, std::span<std::int64_t>);
template void Team::combine(Fold, std::span<std::uint64_t>);
template void Team::combine(Fold, std::span<double>);

void Team::broadcast(Buffer& bytes, int root) {
    const auto size = combined<std::uint64_t>(Fold::sum, rank_ == root ? bytes.size() : 0);
    bytes.resize(static_cast<std::size_t>(size));
    for_each_piece_of(bytes, [&](std::byte* piece, int count) {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Ibcast(piece, count, MPI_BYTE, root, communicator_, &request);
        await(request);
    });
}

std::vector<Buffer> Team::gather(Bytes own) {
    std::vector<std::uint64_t> sizes(static_cast<std::size_t>(size_));
    sizes[static_cast<std::size_t>(rank_)] = own.size();
    combine(Fold::sum, std::span{sizes});
    const auto room = static_cast<std::size_t>(std::ranges::max(sizes));
    Buffer all(room * sizes.size() + 1);
    std::ranges::copy(own, &all[room * static_cast<std::size_t>(rank_)]);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, all.data(), static_cast<int>(room), MPI_BYTE,
                   communicator_, &request);
    await(request);
    std::vector<Buffer> each;
    for (const std::uint64_t size : sizes) {
        const std::byte* first = &all[room * each.size()];
        each.emplace_back(first, first + size);
    }
    return each;
}

void Team::abort(const char* problem) const {
    std::fprintf(stderr, "weft: rank %d cannot go on, and ends the others too: %s\n", rank_,
                 problem);
    MPI_Abort(communicator_, 1);
    std::abort();
}

}  // namespace weft::detail::mpi
