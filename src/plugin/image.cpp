#include "plugin/image.hpp"

#include "plugin/platform.hpp"

#if WEFT_PLUGINS

#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>

namespace weft::detail {

#if defined(_WIN32)

// LoadLibrary checks a file's length itself, and a DLL shares no symbol unasked.
std::string prepare_image(std::span<char> file) {
    return file.empty() ? "it is empty, and may still be being written" : "";
}

#else

namespace {

using SectionHeader = ElfW(Shdr);

class ElfImage {
public:
    explicit ElfImage(std::span<char> file) : file_(file) {}

    std::string prepare() {
        const char* const incomplete = "it is incomplete, and may still be being written";
        if (!read(0, 0, header_) || header_.e_ident[0] == 0) return incomplete;
        if (std::memcmp(header_.e_ident, ELFMAG, SELFMAG) != 0) return "it is not a shared library";
        if (header_.e_ident[EI_CLASS] != (sizeof(void*) == 8 ? ELFCLASS64 : ELFCLASS32))
            return "it was built for another kind of processor";
        if (header_.e_type != ET_DYN) return "it is not a shared library";
        return has_segments() && has_sections() ? "" : incomplete;
    }

private:
    [[nodiscard]] bool covers(std::uint64_t offset, std::uint64_t size) const {
        return offset <= file_.size() && size <= file_.size() - offset;
    }
    [[nodiscard]] std::string_view text(std::uint64_t offset, std::uint64_t size) const {
        return {file_.data() + offset, static_cast<std::size_t>(size)};
    }
    template <class T> bool read(std::uint64_t table, std::uint64_t i, T& entry) const {
        if (!covers(table, (i + 1) * sizeof entry)) return false;
        std::memcpy(&entry, file_.data() + table + i * sizeof entry, sizeof entry);
        return true;
    }
    [[nodiscard]] bool is_blank(std::uint64_t offset, std::uint64_t size) const {
        return text(offset, size).find_first_not_of('\0') == std::string_view::npos;
    }

    [[nodiscard]] bool has_segments() const {
        bool dynamic = false;
        for (std::size_t i = 0; i < header_.e_phnum; ++i) {
            ElfW(Phdr) segment;
            if (!read(header_.e_phoff, i, segment)) return false;
            if (segment.p_filesz == 0) continue;
            if (!covers(segment.p_offset, segment.p_filesz)) return false;
            dynamic |=
                segment.p_type == PT_DYNAMIC && !is_blank(segment.p_offset, segment.p_filesz);
        }
        return dynamic;
    }

    // A linker may give the file its whole length first. Until it is done, some section is blank.
    [[nodiscard]] bool is_written(const SectionHeader& section) const {
        if (section.sh_type == SHT_NOBITS || section.sh_size == 0)
            return section.sh_type != SHT_NULL;
        if (!covers(section.sh_offset, section.sh_size)) return false;
        constexpr std::string_view build_id{"\3\0\0\0GNU\0", 8};
        if (section.sh_type == SHT_NOTE && section.sh_size > 16 &&
            text(section.sh_offset + 8, 8) == build_id)
            return !is_blank(section.sh_offset + 16, section.sh_size - 16);
        const bool has_content = (section.sh_flags & SHF_EXECINSTR) != 0 ||
                                 section.sh_type == SHT_DYNSYM || section.sh_type == SHT_RELA;
        return !has_content || !is_blank(section.sh_offset, section.sh_size);
    }

    bool has_sections() {
        bool rebound = false;
        for (std::size_t i = 1; i < header_.e_shnum; ++i) {
            SectionHeader section;
            if (!read(header_.e_shoff, i, section) || !is_written(section)) return false;
            if (section.sh_type != SHT_DYNSYM || section.sh_size == 0) continue;
            SectionHeader names;
            if (std::exchange(rebound, true) || !read(header_.e_shoff, section.sh_link, names) ||
                !covers(names.sh_offset, names.sh_size))
                return false;
            rebind(section, text(names.sh_offset, names.sh_size));
        }
        return true;
    }

    void rebind(const SectionHeader& symbols, std::string_view names) {
        constexpr unsigned unique = 10;
        ElfW(Sym) symbol;
        for (std::size_t i = 0; i < symbols.sh_size / sizeof symbol; ++i) {
            read(symbols.sh_offset, i, symbol);
            const unsigned binding = symbol.st_info >> 4U;
            if (symbol.st_shndx == SHN_UNDEF || (binding != unique && binding != STB_WEAK))
                continue;
            symbol.st_info = static_cast<unsigned char>(STB_WEAK << 4U | (symbol.st_info & 15U));
            const std::string_view name =
                names.substr(std::min<std::size_t>(symbol.st_name, names.size()));
            for (const char* own : {"_ZN4weft", "_ZNK4weft", "_ZZN4weft", "_ZZNK4weft"}) {
                if (name.starts_with(own))
                    symbol.st_other =
                        static_cast<unsigned char>((symbol.st_other & ~3U) | STV_HIDDEN);
            }
            std::memcpy(file_.data() + symbols.sh_offset + i * sizeof symbol, &symbol,
                        sizeof symbol);
        }
    }

    std::span<char> file_;
    ElfW(Ehdr) header_ {};
};

}  // namespace

std::string prepare_image(std::span<char> file) { return ElfImage{file}.prepare(); }

#endif

}  // namespace weft::detail

#endif
