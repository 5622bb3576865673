#include "mpi/checkpoint.hpp"

#include <charconv>

#include "io/checksum/canonical.hpp"
#include "io/container.hpp"
#include "io/file.hpp"
#include "mpi/checkpoint_format.hpp"

namespace weft::detail::mpi {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view manifest_name = "checkpoint.weft";
constexpr std::string_view parts_prefix = "weft-parts-";
constexpr std::string_view common_name = "common.weft";
/// Small enough for any number of ranks to share the reading evenly.
constexpr std::size_t entities_per_part = std::size_t{1} << 17U;

fs::path parts_folder(const fs::path& folder, std::uint64_t serial) {
    return folder / (std::string{parts_prefix} + std::to_string(serial));
}

std::string part_name(std::size_t rank, std::size_t number) {
    return std::to_string(rank) + "-" + std::to_string(number) + ".weft";
}

std::uint64_t hash_in(Bytes file) { return ByteReader{file.last(8)}.fixed<std::uint64_t>(); }

// Puts the file's name before what `work` refuses.
template <class Work> void concerning(const fs::path& path, Work work) {
    const Result result = io::attempt(io::path_text(path), [&] {
        try {
            work();
        } catch (const fs::filesystem_error& error) {
            io::refuse("cannot use it as a folder: " + error.code().message() + ".");
        }
        return Result{};
    });
    if (!result) io::refuse(result.message());
}

std::vector<std::uint64_t> list_serials(const fs::path& folder) {
    std::vector<std::uint64_t> serials;
    for (const fs::directory_entry& entry : fs::directory_iterator{folder}) {
        const std::string name = io::path_text(entry.path().filename());
        if (!name.starts_with(parts_prefix)) continue;
        std::uint32_t serial = 0;
        std::from_chars(name.data() + parts_prefix.size(), name.data() + name.size(), serial);
        if (entry.path().filename() == parts_folder({}, serial)) serials.push_back(serial);
    }
    return serials;
}

// Gives every rank the notes of all.
Result with_all_notes(Team& team, const Result& own) {
    ByteWriter out;
    for (const std::string& note : own.notes()) out.text(note);
    Result result;
    std::set<std::string_view> seen;
    const std::vector<Buffer> lists = team.gather(out.bytes());
    for (const Buffer& notes : lists) {
        for (ByteReader in{notes}; !in.rest().empty();) {
            const std::string_view note = in.text();
            if (seen.insert(note).second) result.add_note(std::string{note});
        }
    }
    return result;
}

class Saving {
public:
    Saving(Rank& rank, const fs::path& folder, const SaveOptions& options)
        : rank_(rank), team_(rank.team), site_(rank.site), folder_(folder), options_(options) {}

    Result run() {
        if (team_.rank() == 0) team_.attempt([&] { concerning(folder_, [&] { open_folder(); }); });
        team_.agree();
        manifest_.serial = team_.combined(Fold::greatest, manifest_.serial);
        try {
            team_.attempt([&] { concerning(folder_, [&] { write_parts(); }); });
            team_.agree();
            note_differing_resources();
            const std::vector<Buffer> hashes = team_.gather(hashes_.bytes());
            if (team_.rank() == 0) team_.attempt([&] { write_manifest(hashes); });
            team_.agree();
        } catch (const Failure&) {
            std::error_code ignored;
            if (team_.rank() == 0) fs::remove_all(parts_folder(folder_, manifest_.serial), ignored);
            throw;
        }
        if (team_.rank() == 0) remove_older_parts();
        return with_all_notes(team_, result_);
    }

private:
    void open_folder() {
        fs::create_directories(folder_);
        older_ = list_serials(folder_);
        for (manifest_.serial = 1; std::ranges::count(older_, manifest_.serial) != 0;)
            ++manifest_.serial;
        fs::create_directory(parts_folder(folder_, manifest_.serial));
    }

    void remove_older_parts() {
        for (const std::uint64_t serial : older_) {
            const fs::path path = parts_folder(folder_, serial);
            std::error_code error;
            fs::remove_all(path, error);
            if (error) result_.add_note(io::path_text(path) + " is no longer needed. Remove it.");
        }
    }

    std::uint64_t write_file(const fs::path& path, const ByteWriter& payload) {
        const Buffer file =
            io::seal(io::Content::checkpoint, payload.bytes(), options_.compression);
        if (payload.size() > Limits{}.max_bytes)
            result_.add_note(
                "A part is so large that loading it needs a higher Limits::max_bytes.");
        io::replace_file(path, file, result_);
        return hash_in(file);
    }

    void write_parts() {
        const fs::path parts = parts_folder(folder_, manifest_.serial);
        if (!fs::is_directory(parts))
            io::refuse(
                "this rank does not see the folder of rank 0. Use one that all ranks share.");
        const io::Contents contents{site_.view};
        contents.note_unloadable(result_);
        std::vector<PostedEvent> events = rank_.events.list_unread();
        std::ranges::copy(rank_.events.collected(), std::back_inserter(events));
        std::erase_if(events, [](const PostedEvent& event) {
            return !is_simulated(event.target) || event.target.generation() == 0;
        });
        if (team_.rank() == 0) write_common(contents, parts);
        hash_resources(contents);

        const auto write = [&](const PartContents& part) {
            const std::string name =
                part_name(static_cast<std::size_t>(team_.rank()), hashes_.size() / 8);
            hashes_.fixed(write_file(parts / name, write_part(contents, part)));
        };
        std::vector<Slot> slots;
        site_.view.for_each_entity([&](Slot slot, Entity entity) {
            if (!site_.owns_alone(entity) || !heads_family(slot)) return;
            site_.list_family(slot, slots);
            if (slots.size() < entities_per_part) return;
            write({slots});
            slots.clear();
        });
        const std::vector<Entity> issued = rank_.homes.list_issued();
        std::span rest{issued};
        for (constexpr auto most = 8 * entities_per_part; rest.size() > most;
             rest = rest.subspan(most))
            write({.issued = rest.first(most)});
        write({slots, rest, events});
    }

    // Whether no call of list_family() on an ancestor gives it.
    [[nodiscard]] bool heads_family(Slot slot) const {
        const Slot parent = site_.view.parent(slot);
        if (parent == none || !site_.owns_alone(site_.view.handle(parent))) return true;
        if (!site_.has_position(slot)) return false;
        for (Slot above = parent; above != none; above = site_.view.parent(above)) {
            if (site_.has_position(above)) return false;
        }
        return true;
    }

    void write_common(const io::Contents& contents, const fs::path& parts) {
        const std::vector<Slot> slots =
            contents.holders([&](Slot slot) { return site_.is_common(site_.view.handle(slot)); });
        manifest_.common = write_file(parts / common_name,
                                      write_part(contents, {.slots = slots, .is_common = true}));
    }

    void hash_resources(const io::Contents& contents) {
        io::CanonicalBytes value{contents, io::Enums::by_name};
        for (const ColumnView column : contents.resources) {
            if (const Shape* shape = column.value_shape())
                value.put_value(*shape, column.resource());
            resources_.text(column.name());
            resources_.fixed(value.take_hash());
        }
    }

    void note_differing_resources() {
        Buffer saved{resources_.bytes().begin(), resources_.bytes().end()};
        team_.broadcast(saved, 0);
        std::map<std::string_view, std::uint64_t> hashes;
        for (ByteReader in{saved}; !in.rest().empty();) {
            const std::string_view name = in.text();
            hashes[name] = in.fixed<std::uint64_t>();
        }
        for (ByteReader in{resources_.bytes()}; !in.rest().empty();) {
            const std::string_view name = in.text();
            if (in.fixed<std::uint64_t>() == hashes[name]) continue;
            result_.add_note("The resource " + quote(name) +
                             " differs between ranks, and only that of rank 0 was saved. Mark it "
                             "transient() if each rank has its own.");
        }
    }

    void write_manifest(const std::vector<Buffer>& hashes) {
        manifest_.dimensions = rank_.space.dimensions;
        manifest_.bounds = rank_.space.bounds;
        manifest_.cuts = rank_.regions.cuts();
        for (const Buffer& list : hashes) {
            std::vector<std::uint64_t>& parts = manifest_.parts.emplace_back();
            for (ByteReader in{list}; !in.rest().empty();)
                parts.push_back(in.fixed<std::uint64_t>());
        }
        const fs::path path = folder_ / manifest_name;
        concerning(path, [&] { write_file(path, manifest_.write()); });
    }

    Rank& rank_;
    Team& team_;
    const Site& site_;
    const fs::path& folder_;
    const SaveOptions& options_;
    Manifest manifest_;
    std::vector<std::uint64_t> older_;
    ByteWriter hashes_;
    /// The name and the hash of each.
    ByteWriter resources_;
    Result result_;
};

class Loading {
public:
    Loading(Rank& rank, const fs::path& folder, const LoadOptions& options)
        : rank_(rank), team_(rank.team), folder_(folder), reading_(options, Unknown::report) {}

    // Changes nothing.
    Result stage() {
        Buffer manifest;
        if (team_.rank() == 0)
            team_.attempt([&] { manifest = read_payload(folder_ / manifest_name, std::nullopt); });
        team_.agree();
        team_.broadcast(manifest, 0);
        team_.attempt([&] {
            concerning(folder_ / manifest_name, [&] { manifest_ = Manifest::read(manifest); });
            stage_parts();
        });
        team_.agree();
        return with_all_notes(team_, reading_.finish());
    }

    void commit() {
        team_.attempt([&] {
            std::unordered_set<Entity> common{extras_.common.begin(), extras_.common.end()};
            rank_.site.common.swap(common);
            loader_->replace();
            for (PostedEvent& event : extras_.events) rank_.events.post(std::move(event));
        });
        loader_.reset();
        rank_.prepare(Operation::load);
        release_indexes();
        if (has_same_regions()) {
            rank_.set_regions(manifest_.cuts);
        } else {
            rank_.move_borders({});
        }
        rank_.exchange(Operation::load);
    }

private:
    Buffer read_payload(const fs::path& path, std::optional<std::uint64_t> hash) {
        Buffer payload;
        concerning(path, [&] {
            const Limits& limits = reading_.options.limits;
            const Buffer file = io::read_file(path, limits);
            const Bytes bytes = io::unseal(io::Content::checkpoint, file, limits, payload);
            if (hash && hash != hash_in(file))
                io::refuse("it belongs to another checkpoint. Use another copy.");
            if (payload.empty()) payload.assign(bytes.begin(), bytes.end());
            reading_.charge(payload.size(), 1);
        });
        return payload;
    }

    // With as many ranks as before, each takes its own parts; otherwise an even share.
    void stage_parts() {
        const fs::path parts = parts_folder(folder_, manifest_.serial);
        const auto own = static_cast<std::size_t>(team_.rank());
        const auto ranks = static_cast<std::size_t>(team_.size());
        std::size_t total = 0;
        for (const auto& hashes : manifest_.parts) total += hashes.size();
        std::deque<Buffer> payloads{read_payload(parts / common_name, manifest_.common)};
        for (std::size_t rank = 0, passed = 0; rank < manifest_.parts.size(); ++rank) {
            for (std::size_t i = 0; i < manifest_.parts[rank].size(); ++i, ++passed) {
                if (own != (manifest_.parts.size() == ranks ? rank : passed * ranks / total))
                    continue;
                payloads.push_back(
                    read_payload(parts / part_name(rank, i), manifest_.parts[rank][i]));
            }
        }
        concerning(folder_, [&] {
            loader_.emplace(rank_.site.world, false, reading_);
            const auto [first, end] = rank_.homes.range();
            extras_ = read_parts(std::vector<Bytes>{payloads.begin(), payloads.end()}, {first, end},
                                 *loader_);
            note_lost_resources();
        });
    }

    void note_lost_resources() {
        const WorldView old = rank_.site.view;
        for (const ColumnView column : old.resources()) {
            if (column.traits().transient || outlasts_loads(old, column) ||
                resource_id(loader_->world.column(column.id())))
                continue;
            reading_.note("The resource " + quote(column.name()) +
                          " is not in the checkpoint, so the load removed it. Set it again, or "
                          "mark it transient() to keep it.");
        }
    }

    // So that no dead handle is issued again.
    void release_indexes() {
        Mail mail;
        team_.attempt([&] {
            for (const Entity last : extras_.issued) mail[rank_.homes.home_of(last)].entity(last);
        });
        const Received received = deliver(team_, std::move(mail), nullptr);
        team_.attempt([&] {
            received.for_each_entry([&](int /*from*/, ByteReader& in) {
                rank_.homes.release_unless_alive(in.entity());
            });
        });
    }

    [[nodiscard]] bool has_same_regions() const {
        const Space& space = rank_.space;
        if (manifest_.cuts.size() != rank_.regions.cuts().size() ||
            manifest_.dimensions != space.dimensions || manifest_.bounds.min != space.bounds.min ||
            manifest_.bounds.max != space.bounds.max)
            return false;
        const double narrowest = Regions{space, manifest_.cuts, 0}.narrowest();
        return narrowest > 0 && narrowest >= space.halo;
    }

    Rank& rank_;
    Team& team_;
    const fs::path& folder_;
    io::Reading reading_;
    Manifest manifest_;
    std::optional<io::Loader> loader_;
    PartExtras extras_;
};

template <class Work> Result as_result(Work work) {
    try {
        return work();
    } catch (const Failure& failure) {
        return Result::failure(failure.message);
    }
}

}  // namespace

Result write_checkpoint(Rank& rank, const fs::path& folder, const SaveOptions& options) {
    rank.prepare(Operation::save);
    return as_result([&] { return Saving{rank, folder, options}.run(); });
}

Result read_checkpoint(Rank& rank, const fs::path& folder, const LoadOptions& options) {
    rank.team.attempt([&] { rank.require_idle(Operation::load); });
    rank.begin(Operation::load);
    Loading loading{rank, folder, options};
    Result result = as_result([&] { return loading.stage(); });
    if (result) loading.commit();
    return result;
}

}  // namespace weft::detail::mpi
