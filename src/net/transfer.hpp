#pragma once

// Something too large for a packet goes in fragments, each sent until it is acknowledged. A link
// has a few lanes, and each carries one such transfer at a time.

#include "net/packet.hpp"

namespace weft::detail::net {

/// What each fragment says of its transfer.
struct TransferHead {
    std::uint64_t tick = 0;
    std::uint32_t size = 0;
    std::uint32_t piece_size = 0;

    bool operator==(const TransferHead&) const = default;
    [[nodiscard]] std::uint32_t piece_count() const {
        return static_cast<std::uint32_t>((std::uint64_t{size} + piece_size - 1) / piece_size);
    }
    [[nodiscard]] std::size_t start_of(std::uint32_t piece) const {
        return std::size_t{piece} * piece_size;
    }
    [[nodiscard]] std::size_t size_of(std::uint32_t piece) const {
        return std::min<std::size_t>(piece_size, size - start_of(piece));
    }
};

/// The sender's side of a lane.
class Transfer {
public:
    /// Starts on what `bytes` holds.
    void start(std::uint64_t tick, std::size_t piece_size) {
        head = {tick, static_cast<std::uint32_t>(bytes.size()),
                static_cast<std::uint32_t>(piece_size)};
        pieces_.assign(head.piece_count(), Piece::unsent);
        missing_ = unsent_ = head.piece_count();
        next_ = 0;
    }
    void stop() { missing_ = unsent_ = 0; }
    [[nodiscard]] bool is_active() const { return missing_ != 0; }
    [[nodiscard]] bool has_unsent() const { return unsent_ != 0; }

    /// The piece to send next. There must be one.
    std::uint32_t next_piece() {
        while (pieces_[next_] != Piece::unsent) next_ = (next_ + 1) % head.piece_count();
        return next_;
    }
    void sent(std::uint32_t piece) { change(piece, Piece::flying); }
    void lost(std::uint32_t piece) { change(piece, Piece::unsent); }
    void arrived(std::uint32_t piece) { change(piece, Piece::arrived); }
    [[nodiscard]] std::size_t memory() const { return bytes_of(bytes, pieces_); }

    std::vector<std::byte> bytes;
    TransferHead head;
    /// The number of the packet that was next when it began. The record counts as that packet's.
    std::uint32_t id = 0;
    std::uint32_t place = none;
    /// The publisher's count of ticks for the state that it carries.
    std::uint64_t state = 0;

private:
    enum class Piece : std::uint8_t { unsent, flying, arrived };

    void change(std::uint32_t piece, Piece to) {
        if (pieces_[piece] == Piece::arrived) return;
        unsent_ -= pieces_[piece] == Piece::unsent ? 1U : 0U;
        unsent_ += to == Piece::unsent ? 1U : 0U;
        missing_ -= to == Piece::arrived ? 1U : 0U;
        pieces_[piece] = to;
    }

    std::vector<Piece> pieces_;
    std::uint32_t missing_ = 0;
    std::uint32_t unsent_ = 0;
    std::uint32_t next_ = 0;
};

/// The receiver's side.
struct Assembly {
    /// Forgets the last transfer.
    void start(std::uint64_t transfer, const TransferHead& of) {
        id = 0;
        bytes.resize(of.size);
        has_piece.assign(of.piece_count(), false);
        id = transfer;
        head = of;
        missing = of.piece_count();
    }

    /// 0 before the first.
    std::uint64_t id = 0;
    TransferHead head;
    std::vector<std::byte> bytes;
    std::vector<bool> has_piece;
    std::uint32_t missing = 0;
};

}  // namespace weft::detail::net
