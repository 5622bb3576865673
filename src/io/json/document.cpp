#include "io/json/document.hpp"

#include "base/reals.hpp"

#include "io/json/text.hpp"

namespace weft::detail::io {

Integer Json::integer() const { return {document_->nodes_[node_].bits, is(JsonKind::negative)}; }

double Json::real() const {
    return is(JsonKind::real) ? std::bit_cast<double>(document_->nodes_[node_].bits)
                              : integer().real();
}

std::string_view Json::string() const {
    const std::uint64_t bits = document_->nodes_[node_].bits;
    return std::string_view{document_->strings_}.substr(static_cast<std::size_t>(bits >> 32U),
                                                        static_cast<std::uint32_t>(bits));
}

std::size_t Json::size() const {
    if (document_ == nullptr || kind() < JsonKind::array) return 0;
    return static_cast<std::uint32_t>(document_->nodes_[node_].bits);
}

Json::Iterator Json::begin() const {
    return Iterator{*this ? Json{*document_, node_ + 1} : Json{}};
}

Json::Iterator Json::end() const { return Iterator{*this ? Json{*document_, after()} : Json{}}; }

Json Json::find(std::string_view wanted) const {
    for (const Json member : *this) {
        if (member.key() == wanted) return member;
    }
    return {};
}

std::string Json::summary() const {
    switch (kind()) {
        case JsonKind::null: return "null";
        case JsonKind::boolean: return integer().bits != 0 ? "true" : "false";
        case JsonKind::real: return real_text(real());
        case JsonKind::string: return "the string " + quote(string());
        case JsonKind::array: return "a list";
        case JsonKind::object: return "an object";
        default: return to_text(integer());
    }
}

std::string Json::path() const {
    std::string path;
    for (Json outer = document_->root(); outer.node_ != node_;) {
        std::size_t index = 0;
        Iterator inner = outer.begin();
        for (; (*inner).after() <= node_; ++inner) ++index;
        if (outer.is(JsonKind::array)) {
            path += "[" + std::to_string(index) + "]";
        } else {
            const std::string key = quote((*inner).key());
            path += (path.empty() ? "" : ".") + key.substr(1, key.size() - 2);
        }
        outer = *inner;
    }
    return path;
}

std::string Json::place() const {
    return place_in_words(document_->text_, document_->nodes_[node_].offset);
}

void Json::reject(const std::string& problem) const {
    const std::string where = node_ == 0 ? "" : "at " + path() + ": ";
    refuse(place_in(document_->text_, document_->nodes_[node_].offset) + ": " + where + problem);
}

void Json::expect(JsonKind kind, std::string_view wanted) const {
    if (!is(kind)) mismatch(wanted);
}

void Json::mismatch(std::string_view wanted) const {
    reject("expected " + std::string{wanted} + ", but found " + summary() + ".");
}

}  // namespace weft::detail::io
