#include <elf.h>

#include <cstdint>
#include <cstring>
#include <vector>

#include "plugin/image.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::vector<char> file(data, data + size);
    // Most inputs are given a library's first bytes, so that they reach its tables.
    if (size > sizeof(Elf64_Ehdr) && data[0] % 8 != 0) {
        std::memcpy(file.data(), ELFMAG "\2", SELFMAG + 1);
        const std::uint16_t type = ET_DYN;
        std::memcpy(file.data() + offsetof(Elf64_Ehdr, e_type), &type, sizeof type);
    }
    weft::detail::prepare_image(file);
    return 0;
}
