// Checks what a history takes on trust: that whatever has no newer stamp is unchanged.

#include <cstring>

#include "snapshot/archive.hpp"

namespace weft::detail {
namespace {

// Copies of a value need not agree in their padding, so only the leaves are compared as bytes.
bool same_value(const Shape& shape, const void* a, const void* b) {
    const auto same_elements = [&](const void* left, const void* right, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t at = i * shape.element->size;
            if (!same_value(*shape.element, byte_offset(left, at), byte_offset(right, at)))
                return false;
        }
        return true;
    };
    switch (shape.kind) {
        case ShapeKind::string:
            return *static_cast<const std::string*>(a) == *static_cast<const std::string*>(b);
        case ShapeKind::array: return same_elements(a, b, shape.count);
        case ShapeKind::vector:
            return shape.vector->size(a) == shape.vector->size(b) &&
                   same_elements(shape.vector->data(a), shape.vector->data(b),
                                 shape.vector->size(a));
        case ShapeKind::record:
            return std::all_of(shape.fields, shape.fields + shape.field_count, [&](auto& field) {
                return same_value(*field.shape, byte_offset(a, field.offset),
                                  byte_offset(b, field.offset));
            });
        case ShapeKind::codec: {
            bool same = false;
            read_stand_in(shape, a, [&](const void* left) {
                read_stand_in(shape, b,
                              [&](const void* right) { same = same_elements(left, right, 1); });
            });
            return same;
        }
        default: return std::memcmp(a, b, shape.size) == 0;
    }
}

// True also of a value that cannot be compared.
bool same_whole(const TypeInfo& type, const void* a, const void* b) {
    if (type.trivial) return type.size == 0 || std::memcmp(a, b, type.size) == 0;
    return type.shape == nullptr || same_value(*type.shape, a, b);
}

bool same_in_blocks(const TypeInfo& type, std::byte* a, std::uint32_t a_offset, std::byte* b,
                    std::uint32_t b_offset) {
    if (type.layout != Layout::fields)
        return same_whole(type, a + a_offset * type.size, b + b_offset * type.size);
    const auto lanes = lanes_of(type);
    return std::all_of(lanes.begin(), lanes.end(), [&](const ShapeField& lane) {
        return same_value(*lane.shape, lane_element(a, lane, a_offset),
                          lane_element(b, lane, b_offset));
    });
}

bool can_compare(const TypeInfo& type) { return type.trivial || type.shape != nullptr; }

class Verifier {
public:
    Verifier(const State& state, const Baseline& baseline, const char* operation)
        : state_(state), baseline_(baseline), frame_(*baseline.frame), operation_(operation) {}

    void run() const {
        for (const SavedColumn& saved : frame_.columns) {
            const Column* column = state_.registry.find(saved.id);
            if (column == nullptr || is_transient(*column)) continue;
            check_holders(*column, saved.holders);
            if (baseline_.covers(state_.edges.stamp) && baseline_.covers(*column))
                check_pairs(saved.pair_values);
        }
    }

private:
    void require(bool unchanged, const Column& column, Slot slot) const {
        if (unchanged) return;
        const std::string name = spell(state_, key_of(column.id));
        state_.fail(ErrorCode::corrupt,
                    std::string{operation_} + "() found that the " + name + " of entity " +
                        to_string(state_.handle(slot)) +
                        " was written without the world's knowledge, probably through a reference "
                        "kept from an earlier frame. Call get_mut() again in each frame, or "
                        "modified<" +
                        name + ">() after the write.");
    }

    void check_holders(const Column& column, Range saved) const {
        const TypeInfo& type = *column.type;
        for (const Piece& piece : frame_[saved]) {
            if (column.next_page(piece.key) != piece.key || !baseline_.covers(column, piece.key))
                continue;
            const Chunk& chunk = *piece.chunk;
            if (chunk.form == Chunk::Form::list) {
                std::size_t i = 0;
                for (const Slot slot : chunk.keys(type)) {
                    require(column.has(slot) &&
                                same_whole(type, column.value(slot), chunk.list_value(type, i++)),
                            column, slot);
                }
                continue;
            }
            const Block& block = *column.block(piece.key);
            for_each_offset(block.words, [&](std::uint32_t offset) {
                require(test_bit(chunk.words(), offset) &&
                            same_in_blocks(type, column.values(block), offset, chunk.block_values(),
                                           offset),
                        column, piece.key * page_slots + offset);
            });
        }
    }

    void check_pairs(Range saved) const {
        for (const Piece& piece : frame_[saved]) {
            const Column& home = *state_.registry.find(Entity{piece.key, 1});
            std::size_t i = 0;
            for (const EdgeId edge : piece.chunk->keys(*home.type)) {
                require(same_whole(*home.type, state_.edges.value(edge),
                                   piece.chunk->list_value(*home.type, i++)),
                        home, state_.edges[edge].source());
            }
        }
    }

    const State& state_;
    const Baseline& baseline_;
    const Frame& frame_;
    const char* operation_;
};

}  // namespace

bool is_known_same(const TypeInfo& type, const void* a, const void* b) {
    return can_compare(type) && same_whole(type, a, b);
}

bool is_known_same(const TypeInfo& type, std::byte* a, std::uint32_t a_offset, std::byte* b,
                   std::uint32_t b_offset) {
    return can_compare(type) && same_in_blocks(type, a, a_offset, b, b_offset);
}

void verify_baseline(const State& state, const Baseline& baseline, const char* operation) {
    Verifier{state, baseline, operation}.run();
}

}  // namespace weft::detail
