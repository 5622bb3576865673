#pragma once

// The ranks of one partition, and every call to MPI.
//
// No rank may leave a collective operation by itself, or the others would wait for ever. So all
// work that can fail runs inside attempt(), which only notes the problem. The next step that the
// ranks take together then throws the same Failure on all of them.

#include <map>
#include <optional>

#include <weft/detail/mpi/calls.hpp>

#include "io/bytes.hpp"

namespace weft::detail::mpi {

using io::ByteReader;
using io::Bytes;
using io::ByteWriter;
using Buffer = std::vector<std::byte>;

/// No rank.
inline constexpr int nobody = -1;

struct Failure {
    ErrorCode code;
    std::string message;
};
[[noreturn]] inline void mistake(ErrorCode code, std::string message) {
    throw Failure{code, std::move(message)};
}

/// Bits that a step combines over all ranks. The highest is the team's own.
using Signals = std::uint64_t;

class Team : Pinned {
public:
    /// MPI counts a message's bytes in an `int`, so a longer one goes in pieces.
    static constexpr std::size_t piece_bytes = std::size_t{1} << 24U;

    explicit Team(Communicator communicator);
    ~Team();

    [[nodiscard]] int rank() const { return rank_; }
    [[nodiscard]] int size() const { return size_; }

    /// Runs `work`, and keeps what it throws for the next step, unless something is kept already.
    template <class Work> void attempt(Work work) {
        try {
            work();
        } catch (...) {
            note_failure();
        }
    }

    /// Forgets what attempt() has kept, while an earlier Failure is on its way out.
    void drop_failure() { failure_.reset(); }

    /// Returns the signals that any rank gave. Throws if any has failed.
    Signals agree(Signals signals = 0);
    /// The same, after sending each buffer to its rank and receiving whatever others send here. It
    /// takes each message as it comes, and needs no list of senders.
    Signals swap(std::map<int, Buffer> outgoing, std::map<int, Buffer>& incoming, Signals signals);

    // These neither report failures nor throw them.

    template <class T> void combine(Fold how, std::span<T> values);
    template <class T> T combined(Fold how, T value) {
        combine(how, std::span<T>{&value, 1});
        return value;
    }
    /// Gives every rank the bytes of `root`.
    void broadcast(Buffer& bytes, int root);
    /// Every rank's bytes, which must be few.
    std::vector<Buffer> gather(Bytes own);
    /// Ends the whole program, for a failure that cannot be shared.
    [[noreturn]] void abort(const char* problem) const;

    std::uint64_t messages_sent = 0;
    std::uint64_t bytes_sent = 0;

private:
    void note_failure();
    [[nodiscard]] Signals with_failure(Signals signals) const;
    Signals unless_failed(Signals signals);

    MPI_Comm communicator_ = MPI_COMM_NULL;
    int rank_ = 0;
    int size_ = 1;
    /// A rank can be one swap ahead of another, so they take turns with two tags.
    int tag_ = 0;
    std::optional<Failure> failure_;
};

}  // namespace weft::detail::mpi
