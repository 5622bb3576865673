#include "mpi/catalogue.hpp"

#include "doors/view_prefabs.hpp"
#include "io/loader.hpp"

namespace weft::detail::mpi {
namespace {

bool is_listed(ColumnView column) {
    return column.is_component() && column.is_described() && !column.traits().transient;
}

Buffer schema_of(ColumnView column) {
    if (column.is_tag()) return {};
    io::SchemaWriter writer;
    ByteWriter out;
    const std::uint32_t number = writer.add(*column.value_shape());
    writer.write(out);
    out.count(number);
    return std::move(out).take();
}

// `{x: f32, y: f32}`.
std::string spell_fields(ColumnView column) {
    std::string text = "{";
    const Shape& shape = io::behind_codecs(*column.type().shape);
    for (const ShapeField& field : std::span{shape.fields, shape.field_count}) {
        text += (text.size() > 1 ? ", " : "") + std::string{field.name} + ": ";
        text += field.shape->name.empty() ? kind_name(field.shape->kind) : field.shape->name;
    }
    return text + "}";
}

/// One rank's word on one type.
struct Account {
    std::string_view fields;
    std::string_view schema;
    std::uint32_t traits;
    std::vector<int> ranks{};
};

Buffer describe_types(WorldView world) {
    ByteWriter out;
    for (const ColumnView column : world.columns()) {
        if (!is_listed(column)) continue;
        out.text(column.name());
        out.text(spell_fields(column));
        out.text(io::as_text(schema_of(column)));
        out.count(bits_of(column.traits()));
    }
    return std::move(out).take();
}

void require_alike(std::string_view name, const Account& first, const Account& other, int rank) {
    if (first.schema == other.schema && first.traits == other.traits) return;
    const std::string here = " on rank " + std::to_string(first.ranks.front());
    const std::string there = " on rank " + std::to_string(rank);
    std::string text = "the component " + std::string{name};
    if (first.schema == other.schema) {
        text += " has other traits" + here + " than" + there + ". Choose the same on every rank.";
    } else {
        text += " has the fields " + std::string{first.fields} + here + ", and " +
                (first.fields == other.fields ? "those differ inside" : std::string{other.fields}) +
                there + ". Run the same program on every rank.";
    }
    mistake(ErrorCode::name_conflict, text);
}

}  // namespace

Catalogue::Catalogue(const Site& site)
    : site_(site), to_sent_([this](Entity entity) { return to_sent(entity); }) {
    unlimited_.limits.max_memory = ~std::uint64_t{0};
}

std::uint64_t Catalogue::stamp() const {
    std::uint64_t sum = 0;
    for (const ColumnView column : site_.view.columns()) {
        if (!is_listed(column)) continue;
        sum += mix(mix(column.id().bits() + bits_of(column.traits())) + column.type_version() +
                   reinterpret_cast<std::uintptr_t>(column.type().shape));
    }
    return sum;
}

// A rank meets the builtins of linked prefabs when it hears of them, and then has more to tell.
void Catalogue::agree(Team& team) {
    stamp_ = 0;
    for (bool again = true; again;) {
        Buffer own;
        std::uint64_t described = 0;
        team.attempt([&] {
            described = stamp();
            own = describe_types(site_.view);
        });
        const std::vector<Buffer> lists = team.gather(own);
        team.attempt([&] {
            merge(lists);
            again = stamp() != described;
        });
        again = team.agree(again ? 1 : 0) != 0;
        if (!again) stamp_ = described;
    }
}

void Catalogue::merge(const std::vector<Buffer>& lists) {
    std::map<std::string_view, Account> accounts;
    for (int rank = 0; const Buffer& list : lists) {
        for (ByteReader in{list}; !in.rest().empty();) {
            const std::string_view name = in.text();
            const Account account{in.text(), in.text(), in.u32()};
            Account& first = accounts.try_emplace(name, account).first->second;
            require_alike(name, first, account, rank);
            first.ranks.push_back(rank);
        }
        ++rank;
    }
    numbers_.clear();
    decoder_.emplace(reading_, [this](Entity sent) { return from_sent(sent); });
    types_.clear();
    for (const auto& [name, account] : accounts) {
        meet_link_type(site_.view, name);
        SharedType& type = types_.emplace_back();
        type.name = name;
        type.symmetric = traits_from(account.traits).symmetric;
        if (account.ranks.size() != lists.size()) {
            for (type.unknown_on = 0; std::ranges::binary_search(account.ranks, type.unknown_on);)
                ++type.unknown_on;
        }
        if (const ColumnView column = site_.view.column(name); column && is_listed(column)) {
            type.column = column;
            prepare(type);
        }
    }
}

void Catalogue::prepare(SharedType& type) {
    const TypeInfo& info = type.column.type();
    if (type.unknown_on != nobody || (info.construct == nullptr && !info.trivial)) return;
    numbers_.emplace(type.column.id(), static_cast<std::uint32_t>(&type - types_.data()));
    if (type.column.is_tag()) return;
    type.schema_bytes = schema_of(type.column);
    ByteReader in{type.schema_bytes};
    type.schema = std::make_unique<io::Schema>(in, reading_);
    type.plan = &decoder_->plan(type.schema->read_shape(in), *info.shape, type.name);
}

std::string Catalogue::obstacle(ColumnView column) const {
    const std::string name{column.name()};
    const auto found = std::ranges::find(types_, column, &SharedType::column);
    if (!column.is_described()) {
        return "the component " + name + " has no described fields, so it cannot be sent. Write " +
               "WEFT_FIELDS(" + name + (column.is_tag() ? ")" : ", its members...)") +
               " after the type, or call world.component<" + name +
               ">().transient() to leave it behind.";
    }
    if (found == types_.end()) {
        return "the type " + name +
               " cannot be sent, as it is transient or was first used during the exchange.";
    }
    if (found->unknown_on != nobody) {
        return "the type " + name + " is in use, but rank " + std::to_string(found->unknown_on) +
               " does not know it, or has it as transient. Call world.component<" + name +
               ">() on every rank.";
    }
    return "the component " + name +
           " cannot be sent, as it has no default constructor. Give it one.";
}

void Catalogue::require_sendable_trees() const {
    const WorldView world = site_.view;
    for (const ColumnView column : world.columns()) {
        if (!column.is_component() || column.traits().transient || numbers_.contains(column.id()))
            continue;
        const auto require_settled = [&](Slot slot) {
            if (site_.owns_alone(world.handle(slot)) && site_.root_of(slot) != none)
                mistake(ErrorCode::unsupported, obstacle(column));
        };
        for (Slot slot = column.next_holder(0); slot != none; slot = column.next_holder(slot + 1))
            require_settled(slot);
        world.for_each_link(column, [&](const IdView& link) {
            if (is_simulated_id(world, link)) require_settled(link.holder);
        });
    }
}

std::uint32_t Catalogue::number(ColumnView column) const {
    const auto found = numbers_.find(column.id());
    if (found == numbers_.end()) mistake(ErrorCode::unsupported, obstacle(column));
    return found->second;
}

Entity Catalogue::to_sent(Entity entity) const {
    if (is_simulated(entity) || entity == any) return entity;
    const ColumnView column = entity.is_local() ? ColumnView{} : site_.view.column(entity);
    if (!column || column.is_retired() || column.traits().transient) return {};
    return {first_component_index + number(column), 1};
}

Entity Catalogue::from_sent(Entity entity) const {
    if (is_simulated(entity) || entity == any) return entity;
    return types_[entity.index() - first_component_index].column.id();
}

void Catalogue::encode(ByteWriter& out, ColumnView home, const void* value) {
    scratch_.clear();
    if (const Shape* shape = home.value_shape()) io::encode(scratch_, *shape, value, to_sent_);
    out.text(io::as_text(scratch_.bytes()));
    if (scratch_.size() > Team::piece_bytes) scratch_ = {};
}

void Catalogue::decode(const SharedType& type, Bytes bytes, void* value) {
    ByteReader in{bytes};
    reading_.refund();
    decoder_->decode(in, *type.plan, value);
}

Source Incoming::source() const {
    if (type == nullptr || type->column.is_tag()) return {};
    static constexpr auto assign = [](void* value, void* self) {
        const auto& incoming = *static_cast<const Incoming*>(self);
        incoming.catalogue->decode(*incoming.type, incoming.bytes, value);
    };
    const auto construct = [](void* value, void* self) {
        io::Filler filler{static_cast<const Incoming*>(self)->type->column,
                          [self](void* fresh) { assign(fresh, self); }};
        decltype(filler)::construct(value, &filler);
    };
    return {construct, assign, const_cast<Incoming*>(this)};
}

}  // namespace weft::detail::mpi
