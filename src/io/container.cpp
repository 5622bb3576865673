#include "io/container.hpp"

#include <xxhash.h>
#include <zstd.h>

#include <memory>

namespace weft::detail::io {
namespace {

constexpr std::string_view magic = "WEFT";
constexpr std::uint16_t latest_version = 2;
constexpr std::size_t header_size = 16;
constexpr std::size_t hash_size = 8;
constexpr int max_compression = 19;
/// The largest window that the levels up to max_compression use.
constexpr int max_window_log = 23;

enum class Packing : std::uint8_t { none, zstd };

std::vector<std::byte> compress(Bytes payload, int level) {
    std::vector<std::byte> packed(ZSTD_compressBound(payload.size()));
    const std::size_t size =
        ZSTD_compress(packed.data(), packed.size(), payload.data(), payload.size(), level);
    if (ZSTD_isError(size) != 0)
        refuse(std::string{"compression failed: "} + ZSTD_getErrorName(size));
    packed.resize(size);
    return packed;
}

// The output grows as it arrives, so a false size in the header costs nothing.
void decompress(Bytes packed, std::uint64_t size, std::vector<std::byte>& out) {
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{ZSTD_createDCtx(),
                                                                       ZSTD_freeDCtx};
    if (!context) throw std::bad_alloc{};
    ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, max_window_log);
    ZSTD_inBuffer input{packed.data(), packed.size(), 0};
    std::size_t written = 0;
    for (std::size_t pending = 1; pending != 0;) {
        if (written > size) malformed("it unpacks to more than its stated size");
        // One spare byte lets the decoder reach the end of its frame, or show that there is more.
        const std::uint64_t room = std::min<std::uint64_t>(size, written * 2 + packed.size()) + 1;
        out.resize(static_cast<std::size_t>(room));
        ZSTD_outBuffer output{out.data(), out.size(), written};
        pending = ZSTD_decompressStream(context.get(), &output, &input);
        const bool starved = pending != 0 && input.pos == input.size && output.pos < output.size;
        if (ZSTD_isError(pending) != 0 || starved) malformed("it cannot be decompressed");
        written = output.pos;
    }
    if (written != size || input.pos != input.size) malformed("its stated size is wrong");
    out.resize(written);
}

void check_magic(Bytes input) {
    const std::string_view text = as_text(input);
    if (text.empty()) refuse("it is empty.");
    if (!text.starts_with(magic) && !magic.starts_with(text)) {
        refuse("it is not in Weft's binary format. For a JSON scene, use load_json().");
    }
    if (input.size() < header_size + hash_size) refuse("it is cut short. Use another copy.");
}

}  // namespace

bool is_part(Bytes input) {
    constexpr std::size_t at = magic.size() + sizeof latest_version;
    return input.size() > at && static_cast<Content>(input[at]) == Content::part;
}

void check_size(std::uint64_t size, const Limits& limits) {
    if (size <= limits.max_bytes) return;
    refuse("it is larger than the limit of " + std::to_string(limits.max_bytes) +
           " bytes. If the data is sound, raise Limits::max_bytes.");
}

std::vector<std::byte> seal(Content content, Bytes payload, int compression,
                            std::uint16_t version) {
    if (compression < 0 || compression > max_compression) {
        refuse("the compression level is " + std::to_string(compression) + ". Use 0 to 19.");
    }
    std::vector<std::byte> packed;
    if (compression != 0) packed = compress(payload, compression);
    const Bytes stored = compression != 0 ? Bytes{packed} : payload;

    ByteWriter out;
    out.extend(header_size + stored.size() + hash_size);
    out.clear();
    out.raw(as_bytes(magic));
    out.fixed(version);
    out.fixed(content);
    out.fixed(compression != 0 ? Packing::zstd : Packing::none);
    out.fixed<std::uint64_t>(payload.size());
    out.raw(stored);
    out.fixed<std::uint64_t>(XXH3_64bits(out.bytes().data(), out.size()));
    return std::move(out).take();
}

Bytes unseal(Content content, Bytes input, const Limits& limits, std::vector<std::byte>& storage) {
    check_size(input.size(), limits);
    check_magic(input);
    const Bytes hashed = input.first(input.size() - hash_size);
    ByteReader in{hashed.subspan(magic.size())};
    const auto version = in.fixed<std::uint16_t>();
    const auto found = in.fixed<Content>();
    const auto packing = in.fixed<Packing>();
    const auto size = in.fixed<std::uint64_t>();

    if (ByteReader{input.last(hash_size)}.fixed<std::uint64_t>() !=
        XXH3_64bits(hashed.data(), hashed.size())) {
        refuse("it is damaged or cut short: its checksum does not match. Use another copy.");
    }
    if (version == 0 || version > latest_version) {
        refuse("it has format version " + std::to_string(version) +
               ", and this program reads versions 1 and 2. Use a newer program.");
    }
    if (found != content) {
        if (content == Content::checkpoint) refuse("it is not part of a checkpoint.");
        if (found == Content::checkpoint)
            refuse("it is part of a checkpoint. Give its folder to Partition::load().");
        refuse(content == Content::save ? "it is not a save. For a delta, use apply_delta()."
                                        : "it is not a delta. For a save, use load().");
    }
    check_size(size, limits);
    if (packing == Packing::zstd) {
        decompress(in.rest(), size, storage);
        return storage;
    }
    if (packing != Packing::none) malformed("its kind of compression is unknown");
    if (size != in.rest().size()) malformed("its stated size is wrong");
    return in.rest();
}

}  // namespace weft::detail::io
