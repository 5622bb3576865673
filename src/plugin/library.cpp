#include "plugin/library.hpp"

#if WEFT_PLUGINS

#include <algorithm>
#include <cstring>

#include "plugin/platform.hpp"

// The search for types reads across variables, and the guards that a sanitizer puts between them.
#if defined(__GNUC__)
#define WEFT_UNCHECKED __attribute__((no_sanitize("address", "thread")))
#else
#define WEFT_UNCHECKED __declspec(no_sanitize_address)
#endif

namespace weft::detail {
namespace {

template <class T> T* at_address(std::uintptr_t address) {
    return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

WEFT_UNCHECKED std::uintptr_t word_at(std::uintptr_t address) {
    return *at_address<const volatile std::uintptr_t>(address);
}

// Zero if the address cannot be read.
std::uintptr_t word_if_readable([[maybe_unused]] std::uintptr_t address) {
    std::uintptr_t word = 0;
#if defined(_WIN32)
    ReadProcessMemory(GetCurrentProcess(), at_address<void>(address), &word, sizeof word, nullptr);
#elif defined(__linux__)
    const iovec to{&word, sizeof word};
    const iovec from{at_address<void>(address), sizeof word};
    process_vm_readv(getpid(), &to, 1, &from, 1, 0);
#endif
    return word;
}

template <class Test> bool any_word(const void* value, std::size_t size, Test test) {
    std::uintptr_t word = 0;
    for (std::size_t at = 0; at + sizeof word <= size; at += sizeof word) {
        std::memcpy(&word, byte_offset(value, at), sizeof word);
        if (test(word)) return true;
    }
    return false;
}

}  // namespace

Library::Library(Binary& binary) : binary_(&binary) { measure(); }

bool Library::is_named_in(const void* value, std::size_t size) const {
    return any_word(value, size, [&](std::uintptr_t word) { return holds(word); });
}

bool Library::is_named_behind(const void* value, std::size_t size) const {
    // Each look is a call into the system, so what cannot be an object's address is passed over.
    constexpr std::uintptr_t lowest = 0x10000;
    const auto self = reinterpret_cast<std::uintptr_t>(value);
    return any_word(value, size, [&](std::uintptr_t word) {
        return word >= lowest && word % sizeof word == 0 && word - self >= size &&
               holds(word_if_readable(word));
    });
}

// A TypeInfo is a variable that points at its Binary and has the hash of its own name. Finding them
// by that spares every program a list of its types that would be built before main().
std::vector<const TypeInfo*> Library::types() const {
    constexpr std::size_t step = sizeof(std::uintptr_t);
    std::vector<const TypeInfo*> found;
    for (const Stretch stretch : data_) {
        for (std::uintptr_t at = round_up(stretch.begin, step);
             at + sizeof(TypeInfo) <= stretch.end; at += step) {
            if (word_at(at + offsetof(TypeInfo, origin)) !=
                reinterpret_cast<std::uintptr_t>(binary_))
                continue;
            std::uintptr_t words[sizeof(TypeInfo) / step];
            for (std::size_t i = 0; i < std::size(words); ++i) words[i] = word_at(at + i * step);
            TypeKey key{};
            std::string_view name;
            std::memcpy(&key, byte_offset(words, offsetof(TypeInfo, key)), sizeof key);
            std::memcpy(static_cast<void*>(&name), byte_offset(words, offsetof(TypeInfo, name)),
                        sizeof(std::string_view));
            const auto text = reinterpret_cast<std::uintptr_t>(name.data());
            // The compiler's signature, of which the name is a part, is one literal.
            constexpr std::size_t longest_name = std::size_t{1} << 16U;
            if (holds(text) && name.size() < std::min(longest_name, end_ - text) &&
                key.hash == hash_text(name))
                found.push_back(at_address<const TypeInfo>(at));
        }
    }
    return found;
}

#if defined(_WIN32)

namespace {

HMODULE module_at(const void* address, DWORD how) {
    HMODULE found = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | how, static_cast<LPCWSTR>(address),
                       &found);
    return found;
}

}  // namespace

void Library::measure() {
    begin_ = reinterpret_cast<std::uintptr_t>(
        module_at(binary_, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT));
    if (begin_ == 0) return;
    auto* headers = at_address<IMAGE_NT_HEADERS>(
        begin_ + static_cast<std::uintptr_t>(at_address<IMAGE_DOS_HEADER>(begin_)->e_lfanew));
    end_ = begin_ + headers->OptionalHeader.SizeOfImage;
    const IMAGE_SECTION_HEADER* section = IMAGE_FIRST_SECTION(headers);
    for (WORD i = 0; i < headers->FileHeader.NumberOfSections; ++i, ++section) {
        if ((section->Characteristics & IMAGE_SCN_MEM_WRITE) == 0) continue;
        const std::uintptr_t start = begin_ + section->VirtualAddress;
        data_.push_back(
            {start, start + std::min<DWORD>(section->SizeOfRawData, section->Misc.VirtualSize)});
    }
}

void keep_mapped(const Binary& library) noexcept {
    module_at(&library, GET_MODULE_HANDLE_EX_FLAG_PIN);
}

#else

void Library::measure() {
    // Nothing may throw through the loader, which holds a lock.
    constexpr std::size_t most_stretches = 16;
    data_.reserve(most_stretches);
    const auto look = [](dl_phdr_info* loaded, std::size_t /*size*/, void* context) {
        Library& self = *static_cast<Library*>(context);
        self.begin_ = ~std::uintptr_t{0};
        self.end_ = 0;
        self.data_.clear();
        for (std::size_t i = 0; i < loaded->dlpi_phnum; ++i) {
            const auto& segment = loaded->dlpi_phdr[i];
            if (segment.p_type != PT_LOAD) continue;
            const std::uintptr_t start = loaded->dlpi_addr + segment.p_vaddr;
            self.begin_ = std::min(self.begin_, start);
            self.end_ = std::max<std::uintptr_t>(self.end_, start + segment.p_memsz);
            if ((segment.p_flags & PF_W) != 0 && self.data_.size() < most_stretches)
                self.data_.push_back({start, start + segment.p_filesz});
        }
        return self.begin_ < self.end_ && self.holds(self.binary_) ? 1 : 0;
    };
    if (dl_iterate_phdr(look, this) != 0) return;
    begin_ = end_ = 0;
    data_.clear();
}

void keep_mapped(const Binary& library) noexcept {
    Dl_info found{};
    if (dladdr(&library, &found) != 0)
        dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

#endif

}  // namespace weft::detail

#endif
