#pragma once

// Parsed JSON, as a flat list of 16-byte nodes in the order of the text. Unlike nlohmann::json it
// keeps each value's place, for messages, and stays small for a scene of a million entities.

#include <deque>
#include <unordered_map>

#include "io/bytes.hpp"
#include "reflect/shape_numbers.hpp"

namespace weft::detail::io {

enum class JsonKind : std::uint8_t {
    null,
    boolean,
    natural,
    negative,
    real,
    string,
    array,
    object
};

class JsonDocument;

/// A value in a document, or none.
class Json {
public:
    class Iterator;

    Json() = default;
    Json(const JsonDocument& document, std::uint32_t node) : document_(&document), node_(node) {}
    explicit operator bool() const { return document_ != nullptr; }

    [[nodiscard]] JsonKind kind() const;
    [[nodiscard]] bool is(JsonKind wanted) const { return kind() == wanted; }
    /// The key of an object's member.
    [[nodiscard]] std::string_view key() const;
    /// A whole number, or a bool as 0 or 1.
    [[nodiscard]] Integer integer() const;
    [[nodiscard]] double real() const;
    [[nodiscard]] std::string_view string() const;
    /// The number of an array's items or an object's members; 0 for anything else, and for none.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Iterator begin() const;
    [[nodiscard]] Iterator end() const;
    /// An object's member, or none. Linear in the number of members.
    [[nodiscard]] Json find(std::string_view wanted) const;

    /// The value in a few words, such as `the number 3`.
    [[nodiscard]] std::string summary() const;
    /// `line 4, column 33`. Linear in the length of the text.
    [[nodiscard]] std::string place() const;
    /// Refuses the document, naming this value's line, column and path.
    [[noreturn]] void reject(const std::string& problem) const;
    /// Rejects any other kind of value. `wanted` completes "expected ...".
    void expect(JsonKind kind, std::string_view wanted) const;
    [[noreturn]] void mismatch(std::string_view wanted) const;

private:
    [[nodiscard]] std::uint32_t after() const;
    [[nodiscard]] std::string path() const;

    const JsonDocument* document_ = nullptr;
    std::uint32_t node_ = 0;
};

class Json::Iterator {
public:
    explicit Iterator(Json at) : at_(at) {}
    Json operator*() const { return at_; }
    Iterator& operator++() {
        at_.node_ = at_.after();
        return *this;
    }
    bool operator==(const Iterator& other) const { return at_.node_ == other.at_.node_; }

private:
    Json at_;
};

class JsonDocument : Pinned {
public:
    /// Refuses bad syntax, a repeated key and nesting past the limit.
    JsonDocument(Bytes input, Reading& reading);
    [[nodiscard]] Json root() const { return {*this, 0}; }

private:
    friend class Json;
    class Builder;

    struct Node {
        /// Where the value starts in the text; for a member, where its key does.
        std::uint32_t offset;
        std::uint32_t key : 29;
        std::uint32_t kind : 3;
        /// A number's bits; a string's start and length; or a list's end and length.
        std::uint64_t bits;
    };

    std::string text_;
    std::string strings_;
    std::deque<std::string> keys_;
    std::deque<Node> nodes_;
};

inline JsonKind Json::kind() const { return static_cast<JsonKind>(document_->nodes_[node_].kind); }
inline std::string_view Json::key() const { return document_->keys_[document_->nodes_[node_].key]; }
inline std::uint32_t Json::after() const {
    if (kind() < JsonKind::array) return node_ + 1;
    return static_cast<std::uint32_t>(document_->nodes_[node_].bits >> 32U);
}

}  // namespace weft::detail::io
