// Reads the payload of a checkpoint's file as a manifest and as a part. It starts no MPI.

#include "mpi/checkpoint_format.hpp"
#include "mpi/types.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    namespace io = weft::detail::io;
    namespace mpi = weft::detail::mpi;
    // The envelope has a fuzzer of its own, and its hash would stop this one.
    if (size < 24) return 0;
    const io::Bytes payloads[] = {std::as_bytes(std::span{data + 16, size - 24})};

    (void)io::attempt("manifest", [&] {
        mpi::Manifest::read(payloads[0]);
        return weft::Result{};
    });

    weft::World world;
    weft::test::declare_types(world);
    world.component<weft::Ghost>();
    const weft::LoadOptions options{.limits = {.max_memory = 16U << 20U}};
    io::Reading reading{options, weft::Unknown::report};
    io::Loader loader{world, false, reading};
    const weft::Result staged = io::attempt("part", [&] {
        mpi::read_parts(payloads, {}, loader);
        return weft::Result{};
    });
    if (staged) loader.replace();
    world.validate();
    return 0;
}
