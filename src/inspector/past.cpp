#include "inspector/past.hpp"

#include <algorithm>

#include "inspector/fields.hpp"
#include "reflect/elements.hpp"
#include "reflect/shape_numbers.hpp"

namespace weft::detail::inspector {
namespace {

constexpr std::size_t max_plotted_frames = 600;

std::optional<double> number_in(const Shape& shape, const void* value) {
    if (shape.kind == ShapeKind::f32) return static_cast<double>(load_as<float>(value));
    if (shape.kind == ShapeKind::f64) return load_as<double>(value);
    if (shape.kind == ShapeKind::vector) return static_cast<double>(Elements{shape, value}.size());
    if (is_integer(shape.kind) || shape.kind == ShapeKind::boolean)
        return load_integer(shape.kind, value).real();
    return std::nullopt;
}

// What is plotted may be dead by now.
Entity handle_member(Json request, std::string_view key) {
    if (!request.find(key)) return {};
    const std::optional<Entity> entity = parse_handle(text_member(request, key));
    if (!entity) refuse("The request's '" + std::string{key} + "' is not a handle such as 812v3.");
    return *entity;
}

}  // namespace

std::size_t Past::frame_count() const {
    return history_ != nullptr && HistoryView{*history_}.is_of(world_) ? history_->size() : 0;
}

std::size_t Past::steps_to(Json request) const {
    const std::uint64_t frame = member(request, "frame", JsonKind::natural).integer().bits;
    if (history_ == nullptr) refuse("The inspector has no History. Start it with `.history`.");
    if (frame_count() == 0 || frame > history_->frame() ||
        history_->frame() - frame >= frame_count())
        refuse("The history does not hold frame " + std::to_string(frame) + ".");
    return static_cast<std::size_t>(history_->frame() - frame);
}

const World& Past::copy_at(std::size_t steps) {
    const HistoryView frames{*history_};
    Copy& copy = copies_[steps % 2];
    // A plugin's reload converts the frames, and leaves a copy with the old types.
    const auto count_parked = [](WorldView view) {
        return std::ranges::count_if(view.columns(),
                                     [](ColumnView column) { return column.type().parked; });
    };
    if (!copy.world || copy.steps != steps || copy.version != frames.version() ||
        count_parked(*copy.world) != copy.parked || count_parked(world_) != copy.parked) {
        copy.world.reset();
        copy = {frames.copy_of(world_, steps), steps, frames.version(), count_parked(world_)};
    }
    return *copy.world;
}

const World* Past::world_before(Json request) {
    const std::size_t steps = steps_to(request) + 1;
    return steps < frame_count() ? &copy_at(steps) : nullptr;
}

void Past::write_status(Writer& out) const {
    if (history_ == nullptr) return;
    out.object("history", [&] {
        out.number("count", frame_count());
        out.number("last", frame_count() != 0 ? history_->frame() : 0);
    });
}

void Past::list_changes(Json request, Writer& out) {
    const World* earlier = world_before(request);
    if (earlier == nullptr)
        refuse("This is the oldest frame, so there is none before it to compare it with.");
    write_changes(*earlier, world_in(request),
                  HistoryView{*history_}.changed_pages(steps_to(request)), request, out);
}

void Past::plot(Json request, Writer& out) const {
    const Entity entity = handle_member(request, "entity");
    const Entity component = handle_member(request, "component");
    const Entity target = handle_member(request, "target");
    const std::vector<std::size_t> whole_path = path_of(request);
    const std::size_t count = frame_count();
    if (count == 0) refuse("The history holds no frame yet.");

    const HistoryView frames{*history_};
    const std::size_t stride = (count + max_plotted_frames - 1) / max_plotted_frames;
    const std::size_t oldest = (count - 1) / stride * stride;
    out.number("first", history_->frame() - oldest).number("stride", stride).list("values", [&] {
        for (std::size_t done = 0; done <= oldest; done += stride) {
            Path path = whole_path;
            const ShapedValue value = frames.value(
                oldest - done, entity, target ? pair(component, target) : Id{component}, path);
            std::optional<double> number;
            if (value.shape != nullptr) {
                visit_part(*value.shape, value.data, path, [&](const Shape& shape, const void* at) {
                    number = number_in(shape, at);
                });
            }
            number&& is_finite(*number) ? out.number({}, *number) : out.null({});
        }
    });
}

void Past::rewind(Json request) {
    const std::size_t steps = steps_to(request);
    forget();
    history_->rewind(steps);
}

}  // namespace weft::detail::inspector
